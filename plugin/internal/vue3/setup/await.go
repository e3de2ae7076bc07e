package setup

import (
	"slices"

	syntax "github.com/tdewolff/parse/v2/js"

	"github.com/esvue/esvue/internal/js"
	"github.com/esvue/esvue/plugin/internal/script"
)

// rewriteAwaits makes the instance current again after each await at the top level, so that
// the hooks and watchers after it still belong to the component.
func (s *Script) rewriteAwaits() {
	b := &s.Setup
	scopes := b.Scopes()
	s.hasAwait = scopes.FirstAwait >= 0
	loops := scopes.AwaitLoops
	for _, await := range scopes.Awaits {
		for len(loops) > 0 && loops[0].To <= await.From {
			s.rewriteAwaitLoop(loops[0])
			loops = loops[1:]
		}
		if len(loops) == 0 || await.From < loops[0].From { // there is no instance to keep inside a loop
			s.rewriteAwait(await)
		}
	}
	for _, loop := range loops {
		s.rewriteAwaitLoop(loop)
	}
}

func (s *Script) rewriteAwait(await script.Await) {
	b := &s.Setup
	before := "(([__temp, __restore] = " + s.withAsyncContext(js.Range{From: await.From + 1, To: await.To})
	if await.NeedsSemicolon {
		before = ";" + before
	}
	after := ")), __temp = await __temp, __restore(), __temp)"
	if await.IsStatement {
		after = ")), await __temp, __restore())"
	}
	if b.Type(await.From+1) == syntax.OpenBraceToken { // it would be the body of the arrow function
		before += "("
		after = ")" + after
	}
	b.Change(script.At(await.From), before)
	b.Insert(b.List[await.To-1].End, after)
}

// withAsyncContext returns the start of a call that evaluates an operand and then lets go of the instance.
func (s *Script) withAsyncContext(operand js.Range) string {
	isAwait := func(t js.Token) bool { return t.Type == syntax.AwaitToken }
	if slices.ContainsFunc(s.Setup.List[operand.From:operand.To], isAwait) {
		return s.helper("withAsyncContext") + "(async () => "
	}
	return s.helper("withAsyncContext") + "(() => "
}

// rewriteAwaitLoop lets go of the instance once the iterable of a "for await" is made, and takes it back after the loop.
func (s *Script) rewriteAwaitLoop(loop script.AwaitLoop) {
	b := &s.Setup
	b.Change(script.At(loop.From), "{ "+b.Text(loop.From))
	b.Change(script.At(loop.Iterable.From-1), "of (__temp = (")
	b.Insert(b.List[loop.Iterable.To-1].End, "), [, __restore] = "+s.helper("withAsyncContext")+"(() => {}), __temp)")
	b.Insert(b.List[loop.To-1].End, "; __restore() }")
}
