// Package dev is the development server. It serves an application from memory, and updates
// the pages that show it as its files change.
package dev

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"sync/atomic"

	"github.com/esvue/esvue/plugin/app/internal/dev/live"
	"github.com/esvue/esvue/plugin/app/internal/dev/watch"
	"github.com/esvue/esvue/plugin/app/internal/web"
)

// A Server is safe for concurrent use.
type Server struct {
	hub    *live.Hub
	loop   *watch.Loop
	routes atomic.Pointer[Routes]
	builds atomic.Pointer[[]*served] // those that pages may still load from, the newest last
	stop   context.CancelFunc

	// Only the loop uses these.
	styles live.Styles // what the pages have; nil once a preview has changed them
	errors []string    // of the last build
}

var errClosed = errors.New("the development server has stopped")

// New starts to build a project, which must not be broken. It calls load when a setting changes.
func New(project *Project, load func() *Project) *Server {
	s := &Server{hub: live.NewHub()}
	s.builds.Store(new([]*served))
	s.loop = watch.New(s.follow(project), func() *watch.Project { return s.follow(load()) })
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	go s.loop.Run(ctx)
	return s
}

// Close disconnects the pages, and stops watching and building.
func (s *Server) Close() {
	s.stop()
	s.loop.Wait()
	s.hub.Close()
}

// Listen listens where the settings say, and returns the application's URL as well.
func (s *Server) Listen() (listener net.Listener, url string, err error) {
	r := s.routes.Load()
	listener, err = net.Listen("tcp", net.JoinHostPort(r.Host, strconv.Itoa(r.Port)))
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot listen on port %d of %s: %w", r.Port, r.Host, err)
	}
	address := *listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return listener, "http://" + address.String() + r.PublicPath, nil
}

// Entry returns the URLs of an entry in a build of the files as they are now.
func (s *Server) Entry(name string) (web.Entry, error) {
	build, err := s.current()
	if err != nil {
		return web.Entry{}, err
	}
	return build.entry(name)
}

// Page returns the HTML of a page in a build of the files as they are now. The name "" is the first page's.
func (s *Server) Page(name string) (string, error) {
	build, err := s.current()
	if err != nil {
		return "", err
	}
	if pages := s.routes.Load().Pages; name == "" && len(pages) > 0 {
		name = pages[0]
	}
	return build.page(name)
}

// current waits for a build of the files as they are now.
func (s *Server) current() (*served, error) {
	if !s.loop.Sync() {
		return nil, errClosed
	}
	builds := *s.builds.Load()
	return builds[len(builds)-1], nil
}
