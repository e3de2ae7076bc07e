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

	"github.com/esvue/esvue/plugin/app/internal/hot"
)

// backlog is how many messages a page may fall behind before it is cut off.
const backlog = 256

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
	pages    map[*page]bool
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
	hot.Update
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
func (h *Hub) Update(update hot.Update) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.send(message{Update: update})
}

// RevisionAfter returns the revision that Succeed would leave the pages at.
func (h *Hub) RevisionAfter(update hot.Update, styles Styles) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.revisionAfter(message{Update: update, Styles: styles})
}

// Succeed sends the pages what a build has changed. styles is nil if they have them.
func (h *Hub) Succeed(update hot.Update, styles Styles) {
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
	m.Base, h.revision = h.revision, h.revisionAfter(m)
	h.sent++
	encoded := h.encode(m)
	for p := range h.pages {
		select {
		case p.messages <- encoded:
		default:
			p.cutOff()
		}
	}
}

func (h *Hub) encode(m message) []byte {
	m.Revision, m.Errors = h.revision, h.errors
	encoded, _ := json.Marshal(m) // it holds only strings and booleans
	return encoded
}

// Builds returns the builds that connected pages were loaded from.
func (h *Hub) Builds() (builds []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for p := range h.pages {
		if !slices.Contains(builds, p.build) {
			builds = append(builds, p.build)
		}
	}
	return builds
}

// ServeHTTP serves the socket of a page, whose origin the caller has checked.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cutOff := context.WithCancel(h.closed)
	defer cutOff()
	p := &page{build: r.URL.Query().Get("build"), messages: make(chan []byte, backlog), cutOff: cutOff}
	if !h.join(p) {
		http.Error(w, "The development server has stopped.", http.StatusServiceUnavailable)
		return
	}
	defer h.leave(p)
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	defer socket.CloseNow() //nolint:errcheck // the page may have closed it
	for ctx = socket.CloseRead(ctx); err == nil; {
		select {
		case encoded := <-p.messages:
			err = socket.Write(ctx, websocket.MessageText, encoded)
		case <-ctx.Done():
			return
		}
	}
}

func (h *Hub) join(p *page) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed.Err() != nil {
		return false
	}
	h.serving.Add(1)
	h.pages[p] = true
	p.messages <- h.encode(message{Base: h.revision})
	return true
}

func (h *Hub) leave(p *page) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.pages, p)
	h.serving.Done()
}
