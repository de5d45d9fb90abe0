// Package guidance_test checks hints, detectors and memory through a real client and browser.
package guidance_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/openchrome/openchrome/test/harness"
)

// scene is a subtest's session and web server.
type scene struct {
	*Agent
	t    *testing.T
	site *Site
}

type scenes map[string]func(s scene)

func (all scenes) play(t *testing.T, server *Server) {
	for name, play := range all {
		t.Run(name, func(t *testing.T) { play(scene{server.Agent(t), t, NewSite(t)}) })
	}
}

func TestGuidance(t *testing.T) {
	server := Start(t, Shell, "--auto-fallback=false")
	// First, while nothing has been stored.
	t.Run("healthy", func(t *testing.T) { testHealthyFlow(t, server) })
	t.Run("guide", func(t *testing.T) { testGuide(t, server) })
	t.Run("hints", func(t *testing.T) { hintScenes.play(t, server) })
	t.Run("detectors", func(t *testing.T) { detectorScenes.play(t, server) })
	t.Run("learning", func(t *testing.T) { testLearning(t, server) })
}

// serve answers path with a page and a status, and returns its address.
func (s scene) serve(path string, status int, html string) string {
	s.site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		WriteHTML(w, html)
	})
	return s.site.URL("a", path)
}

func (s scene) redirect(path, to string) string {
	s.site.Handle(path, http.RedirectHandler(to, http.StatusFound))
	return s.site.URL("a", path)
}

// hinted wants a hint with that phrase or, for "", none.
func (s scene) hinted(reply Reply, phrase string) Reply {
	s.t.Helper()
	if !strings.Contains(reply.Hint, phrase) || phrase == "" && reply.Hint != "" {
		s.t.Errorf("the hint is %q, want %q, after %.400s", reply.Hint, phrase, reply)
	}
	return reply
}

func click(tab *Agent, query string) Reply { return tab.Call("interact", Args{"query": query}) }
