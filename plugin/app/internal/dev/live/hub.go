// Package live holds the client that a development server adds to pages, and talks to it.
//
// Pages agree on a revision, which each message that changes them advances. A page that finds
// that it has missed one, or that the server has restarted, reloads.
package live

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/coder/websocket"

	"github.com/esvue/esvue/plugin/app/internal/dev/updates"
)

const (
	backlog  = 256 // how many messages a page may fall behind before it is cut off
	replayed = 16  // how many are kept for a page that was still loading
)

// A Hub sends messages to all pages. It is safe for concurrent use.
type Hub struct {
	name    string // of this run of the server
	closed  context.Context
	close   context.CancelFunc
	serving sync.WaitGroup

	mu       sync.Mutex
	sent     int
	revision string
	errors   []string
	recent   []change
	pages    map[*page]bool
}

// A change is a message that has advanced the revision from base.
type change struct {
	base    string
	encoded []byte
}

type page struct {
	build    string
	messages chan []byte
	cutOff   context.CancelFunc
}

type message struct {
	Base     string   `json:"base"` // the revision that it applies to
	Revision string   `json:"revision"`
	Errors   []string `json:"errors,omitempty"`
	Styles   Styles   `json:"styles,omitempty"`
	updates.Update
}

// NewHub returns a hub with no pages.
func NewHub() *Hub {
	h := &Hub{name: rand.Text()[:8], pages: map[*page]bool{}}
	h.revision = h.name
	h.closed, h.close = context.WithCancel(context.Background())
	return h
}

// Close disconnects the pages.
func (h *Hub) Close() {
	h.mu.Lock()
	h.close()
	h.mu.Unlock()
	h.serving.Wait()
}

func (h *Hub) revisionAfter(m message) string {
	if m.IsEmpty() && m.Styles == nil {
		return h.revision
	}
	return h.name + "-" + strconv.Itoa(h.sent)
}

// Update sends an edit to the pages.
func (h *Hub) Update(update updates.Update) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.send(message{Update: update})
}

// RevisionAfter returns the revision that Succeed would leave the pages at.
func (h *Hub) RevisionAfter(update updates.Update, styles Styles) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.revisionAfter(message{Update: update, Styles: styles})
}

// Succeed sends the pages what a build has changed. styles is nil if they have them.
func (h *Hub) Succeed(update updates.Update, styles Styles) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.errors = nil
	h.send(message{Update: update, Styles: styles})
}

// Fail has the pages show errors until a build succeeds.
func (h *Hub) Fail(errors []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.errors = errors
	h.send(message{})
}

func (h *Hub) send(m message) {
	m.Base = h.revision
	h.revision = h.revisionAfter(m)
	h.sent++
	encoded := h.encode(m)
	if m.Base != h.revision {
		h.recent = append(h.recent, change{m.Base, encoded})
		h.recent = slices.Delete(h.recent, 0, max(len(h.recent)-replayed, 0))
	}
	for p := range h.pages {
		select {
		case p.messages <- encoded:
		default:
			p.cutOff()
		}
	}
}

func (h *Hub) encode(m message) []byte {
	m.Revision = h.revision
	m.Errors = h.errors
	encoded, _ := json.Marshal(m) // it holds only strings and booleans
	return encoded
}

// Builds returns the build that each connected page was loaded from.
func (h *Hub) Builds() (builds []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for p := range h.pages {
		builds = append(builds, p.build)
	}
	return builds
}

// ServeHTTP serves the socket of a page, whose origin the caller has checked.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Upgrade") == "" && h.closed.Err() == nil {
		w.WriteHeader(http.StatusNoContent) // to a page that waits for the server to come back
		return
	}
	ctx, cutOff := context.WithCancel(h.closed)
	defer cutOff()
	p := &page{build: r.URL.Query().Get("build"), messages: make(chan []byte, backlog), cutOff: cutOff}
	if !h.join(p, r.URL.Query().Get("revision")) {
		http.Error(w, "The development server has stopped.", http.StatusServiceUnavailable)
		return
	}
	defer h.leave(p)
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	defer socket.CloseNow() //nolint:errcheck // the page may have closed it
	ctx = socket.CloseRead(ctx)
	for err == nil {
		select {
		case encoded := <-p.messages:
			err = socket.Write(ctx, websocket.MessageText, encoded)
		case <-ctx.Done():
			return
		}
	}
}

func (h *Hub) join(p *page, revision string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Err() != nil {
		return false
	}
	h.serving.Add(1)
	h.pages[p] = true
	if at := slices.IndexFunc(h.recent, func(c change) bool { return c.base == revision }); at >= 0 {
		for _, missed := range h.recent[at:] {
			p.messages <- missed.encoded
		}
	}
	p.messages <- h.encode(message{Base: h.revision})
	return true
}

func (h *Hub) leave(p *page) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.pages, p)
	h.serving.Done()
}
