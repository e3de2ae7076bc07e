// Package node runs the project's own JavaScript in long-lived Node processes: its
// preprocessors, its config and its Vite plugins.
//
// Go calls the functions of a [Script], and they may call back while they work. Any number of
// calls can be under way in both directions. Each message is a line of JSON, and worker.js is
// the other side.
package node

import (
	"encoding/json"
	"time"
)

// Options describe a process.
type Options struct {
	Dir string   // its working directory
	Env []string // NAME=value pairs that it gets besides ours
	// Timeout is how long it may go without finishing any of its calls. The default is a minute.
	Timeout time.Duration
}

// A Script is a CommonJS module whose exports are functions of (params, go). types.d.ts describes go.
// A process is sent each script once, and knows it by its name.
type Script struct{ Name, Source string }

// A Request is a call of one function of a script.
type Request struct {
	Script   Script
	Function string
	Params   any
	// About names the work in the error for a process that crashes or hangs. The default is the script's name.
	About string
	// Serve answers go.call and go.callSync until the function has returned. Each question gets
	// a goroutine of its own, so Serve may make further calls.
	Serve func(name string, params json.RawMessage) (any, error)
}

// A Caller runs requests as [Process.Call] does.
type Caller interface {
	Call(r Request, result any) error
}

// An Error is what a function threw. Any other error from a call means that the process is gone.
type Error struct {
	Message string `json:"message"`
	Stack   string `json:"stack"`
	// Fields holds the thrown object's own enumerable properties, or is empty if they are not JSON.
	Fields json.RawMessage `json:"fields"`
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// A request is a Request as it is sent.
type request struct {
	ID       int    `json:"id"`
	Script   string `json:"script"`
	Source   string `json:"source,omitempty"`
	Function string `json:"function"`
	Params   any    `json:"params"`
}

// A response ends the request with its ID, or asks a question on behalf of that request.
type response struct {
	ID       int             `json:"id"`
	Question int             `json:"question"` // 0 if the request is over
	Name     string          `json:"name"`
	Value    json.RawMessage `json:"value"` // the question's parameters, or the result
	Error    *Error          `json:"error"`
}

// An answer is the reply to a question.
type answer struct {
	Question int             `json:"question"`
	Value    json.RawMessage `json:"value"`
	Error    string          `json:"error,omitempty"`
}
