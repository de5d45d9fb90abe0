package connections

import (
	"context"
	"testing"
	"time"

	. "github.com/openchrome/openchrome/test/harness"
)

// unseenBy runs the suite in a person's browser. Their screen must stay as it was throughout, and the browser be left as it was found.
func unseenBy(t *testing.T, p *person, column string, site *Site, s *Server) {
	p.Screen.OpenEditor()
	before, changed := p.Screen.Windows(), make(chan string, 1)
	watching, stop := context.WithCancel(t.Context())
	defer stop()
	go func() {
		now := before
		for ; now == before && watching.Err() == nil; time.Sleep(50 * time.Millisecond) {
			now = p.Screen.Windows()
		}
		changed <- now
	}()
	conform(t, column, site, s)
	t.Run("consent", func(t *testing.T) { keptToGrants(stage{t, s.Agent(t), site, s, nil}) })
	s.Stop(t)
	Eventually(t, "only the person's tab is left", func() bool { return p.titles() == "Front" })
	stop()
	if now := <-changed; now != before {
		t.Errorf("the screen had %s, and came to have %s", before, now)
	}
}
