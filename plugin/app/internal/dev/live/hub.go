// Package live holds the client that a development server adds to pages, and talks to it.
//
// Pages agree on a revision, which each message advances. A page that finds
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

	mu     sync.Mutex
	sent   int
	errors []string
	recent [][]byte // the last messages
	pages  map[*page]bool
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

func (h *Hub) revision(sent int) string { return h.name + "-" + strconv.Itoa(sent) }

// NextRevision returns the revision that the next message will leave the pages at.
func (h *Hub) NextRevision() string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.revision(h.sent + 1)
}

// Send tells the pages what to do, and what errors to show. styles is nil if they keep their stylesheets.
func (h *Hub) Send(update updates.Update, styles Styles, errors []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.sent++
	h.errors = errors
	encoded := h.encode(message{Base: h.revision(h.sent - 1), Update: update, Styles: styles})
	h.recent = append(h.recent, encoded)
	h.recent = slices.Delete(h.recent, 0, max(len(h.recent)-replayed, 0))
	for p := range h.pages {
		select {
		case p.messages <- encoded:
		default:
			p.cutOff()
		}
	}
}

func (h *Hub) encode(m message) []byte {
	m.Revision = h.revision(h.sent)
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
	isMissed := false
	for i, encoded := range h.recent {
		isMissed = isMissed || revision == h.revision(h.sent-len(h.recent)+i)
		if isMissed {
			p.messages <- encoded
		}
	}
	p.messages <- h.encode(message{Base: h.revision(h.sent)})
	return true
}

func (h *Hub) leave(p *page) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.pages, p)
	h.serving.Done()
}
