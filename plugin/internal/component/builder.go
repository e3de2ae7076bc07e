package component

import (
	"encoding/hex"
	"path"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/internal/source"
	"github.com/esvue/esvue/sfc"
)

// A Builder is a component that a [Target] is compiling. Its methods are the steps that all targets share.
type Builder struct {
	*Component
	Name   string // the file's path within the project, with forward slashes
	Config *Config
	Files  Files

	// Outline, if the target sets it, describes the template's tree for a person to read.
	Outline func() string
}

func build(file *source.File, name string, config *Config, files Files) *Builder {
	descriptor, err := sfc.Parse(file.Content)
	c := &Component{File: file, Descriptor: descriptor, ID: identify(file, name, config)}
	c.Main = Module{Path: file.Path, Dialect: js.DialectOf("js")}
	b := &Builder{Component: c, Name: name, Config: config, Files: files}
	b.Fail(file.Text(), err)
	if strings.HasPrefix(file.Content, "\xff\xfe") || strings.HasPrefix(file.Content, "\xfe\xff") {
		b.Errors = source.Diagnostics{{Path: file.Path, Line: 1, Message: "the file is in UTF-16", Hint: "Save it as UTF-8."}}
	}
	b.readCustomBlocks()
	config.Target.Compile(b)
	b.Errors = b.Errors.Sorted()
	b.Warnings = b.Warnings.Sorted()
	return b
}

// identify returns an ID that is the same on every machine and in client and server builds.
// The content is part of it so that two apps on one page do not share one for src/App.vue.
func identify(file *source.File, name string, config *Config) string {
	content := file.Content
	if config.ClientGlobal != "" {
		content = "" // the ID must outlast an edit
	}
	return shortHash(config.Seed, "\x00", name, "\x00", strings.ReplaceAll(content, "\r\n", "\n"))
}

// shortHash has 48 bits: among 10,000 components, 32 would collide in one app of a hundred.
func shortHash(parts ...string) string {
	var hash xxhash.Digest
	hash.Reset()
	for _, part := range parts {
		_, _ = hash.WriteString(part) // never fails
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

// Fail adds the errors of a stage that was given text as a plain string. err may be nil.
func (b *Builder) Fail(text source.Text, err error) { place(&b.Errors, text, err) }

// Warn is like Fail, for warnings.
func (b *Builder) Warn(text source.Text, err error) { place(&b.Warnings, text, err) }

func place(list *source.Diagnostics, text source.Text, err error) {
	var found source.Diagnostics
	found.Add(err)
	for _, d := range found {
		list.Add(text.Errorf(d.Start, d.End, "%s", d.Message).WithHint(d.Hint))
	}
}

// FailAt reports an error at a block's attribute, or at its tag if it has none of that name.
func (b *Builder) FailAt(block *sfc.Block, attribute, format string, args ...any) {
	attr, ok := block.Attr(attribute)
	if !ok {
		attr = sfc.Attr{Start: block.TagStart, End: block.Start}
	}
	b.Errors.Add(b.File.Errorf(attr.Start, attr.End, format, args...))
}

func (b *Builder) readCustomBlocks() {
	for _, block := range b.Descriptor.CustomBlocks {
		if b.Config.HandlesBlock == nil || !b.Config.HandlesBlock(block.Type) {
			continue
		}
		if text, _, ok := b.content(block, true); ok {
			b.Errors.Add(text.CheckEncoding(0, len(text.Code)))
			b.Blocks = append(b.Blocks, Block{block, text})
		}
	}
}

// ExposedName returns the file's name for Vue's warnings and devtools, or "" if the build keeps it private.
func (b *Builder) ExposedName() string {
	switch {
	case !b.Config.Production:
		return b.Name
	case b.Config.ExposeFilename:
		return path.Base(b.Name)
	}
	return ""
}
