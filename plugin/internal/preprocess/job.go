package preprocess

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/plugin/internal/paths"
	"github.com/esvue/esvue/plugin/internal/preprocess/cache"
	"github.com/esvue/esvue/plugin/internal/preprocess/dialect"
	"github.com/esvue/esvue/plugin/internal/preprocess/files"
	"github.com/esvue/esvue/plugin/internal/preprocess/tool"
)

// A step runs one tool on a job's input.
type step func(*job) (source.Text, error)

// A job is one run of one tool.
type job struct {
	*build
	in         Input
	sourceMaps bool
	trace      *files.Trace

	lang     string      // for package dialect; empty if files are read as they are
	entry    source.Text // the input as the tool reads it
	preamble int         // how many of its bytes come from options

	out           Output // warnings, and what to watch beyond the trace
	wantsMaps     bool   // the output cannot be finished without a source map
	placedInInput bool   // a message points into the input

	refused atomic.Pointer[source.Diagnostic] // why a file was not given to the tool
}

// prepare sets the text that the tool will read: the input between two pieces of generated code.
func (j *job) prepare(lang, before, after string) error {
	text, err := dialect.Prepare(j.in.Text, lang)
	var b source.Buffer
	if before != "" {
		b.Write(before, "\n")
	}
	j.lang = lang
	j.preamble = b.Len()
	b.Append(text)
	if after != "" {
		b.Write("\n", after)
	}
	j.entry = b.Text()
	return err
}

// text returns a file as the tool reads it, or the input for "".
func (j *job) text(path string) (source.Text, error) {
	if path == "" {
		return j.entry, nil
	}
	file, err := j.trace.Read(path)
	if err != nil {
		return source.Text{}, err
	}
	lang := j.lang
	if own := LangOf(path); own == "scss" || own == "sass" {
		lang = own
	} else if lang == "" || own != "less" && own != "styl" && own != "css" { // such as an image to inline
		return file.Text(), nil
	}
	return dialect.Prepare(file.Text(), lang)
}

// sources returns the code of the input and of each file that it has loaded.
func (j *job) sources() []string {
	codes := []string{j.entry.Code}
	for _, path := range j.trace.Loaded() {
		text, _ := j.text(path)
		codes = append(codes, text.Code)
	}
	return codes
}

func (j *job) code(path string) (string, error) {
	text, err := j.text(path)
	if d, ok := errors.AsType[source.Diagnostic](err); ok {
		j.refused.Store(&d)
	}
	return text.Code, err
}

// A recipe says how to get a tool's result.
type recipe struct {
	toolID string // changes with the tool's version
	task   task   // if it runs one, whose options affect the result too
	run    func() (*tool.Result, error)
}

// result returns the result of a recipe, from an earlier run if its facts still hold.
func (j *job) result(r recipe) (*tool.Result, error) {
	options, err := json.Marshal(r.task.Options)
	if err != nil {
		return nil, j.failure(err)
	}
	key := cache.NewKey(r.toolID, string(options), j.in.Path, j.lang, strconv.FormatBool(j.sourceMaps), j.entry.Code)
	result := j.kept(key, r.task.inHost)
	if result == nil {
		result, err = j.run(r, key)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range result.Warnings {
		if !paths.InPackage(cmp.Or(warning.Path, j.in.Path)) && !j.out.Warnings.Full() {
			j.out.Warnings.Add(j.diagnostic(warning))
		}
	}
	return result, nil
}

// kept returns the result of an earlier run if all that it rests on still holds, and otherwise nil.
func (j *job) kept(key cache.Key, private bool) *tool.Result {
	e := j.results.get(j.in.Path, key, private, func(e *entry) bool { return j.checkChain(e.Shared).holds && j.trace.Confirm(e.Facts) })
	if e == nil {
		return nil
	}
	j.out.WatchFiles = append(j.out.WatchFiles, j.checkChain(e.Shared).watch...)
	return e.Result
}

// run runs a recipe, and keeps its result if it can.
func (j *job) run(r recipe, key cache.Key) (*tool.Result, error) {
	result, err := r.run()
	if err != nil {
		return nil, j.failure(err)
	}
	j.noteReads(result.Reads)
	result.Reads = tool.Reads{} // the facts stand for them
	e := &entry{key: key, Facts: j.trace.Facts(), Result: result}
	if r.task.RecordsReads {
		e.Shared = j.shared.lastLink()
		j.out.WatchFiles = append(j.out.WatchFiles, j.checkChain(e.Shared).watch...)
	}
	if result.Error == nil {
		if !result.Volatile {
			j.results.put(j.in.Path, e, r.task.inHost || result.Private) // a host's plugins were loaded unseen
		}
		return result, nil
	}
	if refused := j.refused.Load(); refused != nil {
		return nil, *refused
	}
	return nil, j.diagnostic(*result.Error).WithHint(strings.TrimSpace(j.context(*result.Error) + " " + result.Error.Hint))
}

// stylesheet returns a tool's CSS as mapped text that stands in the input's folder.
func (j *job) stylesheet(result *tool.Result, partialFirst bool) source.Text {
	var b source.Buffer
	b.WriteFor(j.in.Text, 0, result.Code)
	css := b.Text()
	if result.Mappings != "" {
		inputs := make([]source.Text, len(result.Sources))
		for i, path := range result.Sources {
			inputs[i], _ = j.text(path) // a source that is no file leaves its part unmapped
		}
		if mapped, err := source.FromMap(result.Code, result.Mappings, inputs); err == nil {
			css = mapped
		}
	}
	return j.rebase(dialect.Restore(css), partialFirst)
}
