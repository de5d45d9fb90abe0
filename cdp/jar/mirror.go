package jar

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/openchrome/openchrome/cdp"
)

// mirror is what makes a jar pass its changes back to the one that it was copied from.
type mirror struct {
	home *Jar

	mu sync.Mutex
	// These are as they were when last passed back, or else once they had been put in the browser.
	cookies map[string]Cookie
	local   map[string]map[string]*string
	version int
}

// Mirror returns a jar for another browser. It starts with this one's login, the local storage of origin included, and
// passes back whatever changes in it, as by a person's signing in.
func (j *Jar) Mirror(ctx context.Context, browser *cdp.Browser, origin string, limit time.Duration) (*Jar, error) {
	b, err := j.bind(ctx, browser, limit)
	if err != nil {
		return nil, err
	}
	j.Copy(ctx)
	twin := NewIsolated()
	twin.mirror, twin.cookies = &mirror{home: j}, j.rawCookies()
	twin.local.merge(j.local.areas())
	if origin == "" || j.local.versionOf(origin) > 0 {
		return twin, nil
	}
	return twin, j.visit(ctx, b, []area{{origin: origin}}, func(s *cdp.Session, a area) error {
		a, err := a.read(ctx, s, true)
		twin.local.replace(a, 0)
		return err
	})
}

// passBack gives the home jar the changes since the last call. The first call in a browser only notes where they
// start from, so that a cookie which that browser refused is not taken for one that was deleted. It needs m.mu.
func (m *mirror) passBack(ctx context.Context, from *Jar, first bool) {
	cookies, areas := m.changedCookies(from), m.changedAreas(from)
	if first || len(cookies)+len(areas) == 0 {
		return
	}
	home := m.home
	for _, a := range areas {
		home.local.change(a.origin, func(kept *area) { kept.setAll(a) })
	}
	if b := home.bound(); b != nil {
		_ = b.setCookies(ctx, cookies)
		_ = home.visit(ctx, b, areas, func(s *cdp.Session, a area) error { return a.write(ctx, s, true) })
	}
	// The copy is what the home browser gets if it has gone, or goes now.
	home.mu.Lock()
	defer home.mu.Unlock()
	home.cookies = encodeCookies(slices.Collect(maps.Values(byIdentity(append(decodeCookies(home.cookies), cookies...)))))
}

func (m *mirror) changedCookies(from *Jar) (changed []Cookie) {
	now := byIdentity(decodeCookies(from.rawCookies()))
	for key, c := range now {
		if before, had := m.cookies[key]; !had || before.Value != c.Value || before.Expires != c.Expires {
			changed = append(changed, c)
		}
	}
	for key, c := range m.cookies {
		if _, still := now[key]; !still {
			c.Expires = 1
			changed = append(changed, c)
		}
	}
	m.cookies = now
	return changed
}

func (m *mirror) changedAreas(from *Jar) (changed []area) {
	version := from.local.changes()
	if version == m.version {
		return nil
	}
	now := map[string]map[string]*string{}
	for _, a := range from.local.areas() {
		before, change := m.local[a.origin], area{origin: a.origin, values: map[string]*string{}}
		for key, value := range a.values {
			if was := before[key]; value != nil && (was == nil || *was != *value) {
				change.values[key] = value
			}
		}
		for key, was := range before {
			if was != nil && a.values[key] == nil {
				change.values[key] = nil
			}
		}
		if now[a.origin] = a.values; len(change.values) > 0 {
			changed = append(changed, change)
		}
	}
	m.local, m.version = now, version
	return changed
}
