// Package mocks is the evaluation's sites and tasks. The sites log what is submitted to them, and a task is scored from that log alone.
package mocks

import (
	"fmt"
	"html"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
)

// Server has every site, each on its own name under localhost.
type Server struct {
	*httptest.Server
	// Shuffle, unless 0, is the seed by which ids, classes, order and wrappers are changed.
	Shuffle atomic.Uint64

	mu  sync.Mutex
	log []string
}

// Start listens on loopback until Close.
func Start() *Server {
	s := &Server{}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Origin is that of a site.
func (s *Server) Origin(site string) string {
	return strings.Replace(s.URL, "127.0.0.1", site+".localhost", 1)
}

// TakeLog returns the events since it was last called, each as Event writes it.
func (s *Server) TakeLog() (log []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	log, s.log = s.log, nil
	return log
}

// Event is a line of the log. fields are names and values in turn.
func Event(name string, fields ...string) string {
	values := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		values.Set(fields[i], fields[i+1])
	}
	return name + "?" + values.Encode()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	site, _, _ := strings.Cut(r.Host, ".")
	m := markup{}
	if seed := s.Shuffle.Load(); seed != 0 {
		m.Rand = rand.New(rand.NewPCG(seed, 0))
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	var body string
	if event, submitted := strings.CutPrefix(r.URL.Path, "/do/"); submitted && r.Method == http.MethodPost {
		s.note(event, r)
		body = m.tag("h1", "", "Thank you") + m.tag("p", `role="status"`, html.EscapeString(thanks[event]))
	} else if page := pages[site+r.URL.Path]; page != nil {
		body = page(m, r.URL.Query())
	} else {
		http.NotFound(w, r)
		return
	}
	fmt.Fprintf(w, `<!doctype html><html lang="en"><title>%s</title><style>body{font:16px/1.6 sans-serif;margin:24px}label{display:block;margin:6px 0}td,th{padding:2px 12px}</style><body>%s`, site, body)
}

func (s *Server) note(event string, r *http.Request) {
	if r.ParseMultipartForm(1<<20) == nil {
		for name, uploaded := range r.MultipartForm.File {
			if file, err := uploaded[0].Open(); err == nil {
				content, _ := io.ReadAll(file)
				r.PostForm.Set(name, string(content))
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = append(s.log, event+"?"+r.PostForm.Encode())
}
