package consent

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/web"
)

// Grants are the origins that one session may open, read and act on. Nil allows everything.
type Grants struct {
	mu      sync.Mutex
	origins map[string]bool
	// tab is one that the person has agreed to hand over, and that has not been taken yet.
	tab string
}

// NewGrants starts with origins that have passed ParseOrigin.
func NewGrants(origins []string) *Grants {
	g := &Grants{origins: map[string]bool{}}
	for _, origin := range origins {
		g.origins[origin] = true
	}
	return g
}

// A page of these can install an extension, which would then see every site.
var stores = []string{"chromewebstore.google.com", "chrome.google.com", "microsoftedge.microsoft.com", "addons.opera.com", "addons.mozilla.org"}

// OriginOf is the origin of a page that could be granted, and otherwise says why it cannot be.
func OriginOf(address string) (string, error) {
	origin := web.Origin(strings.TrimPrefix(address, "blob:"))
	if origin == "" {
		return "", fault.New(fault.BlockedOrigin, "the browser's own pages and local files are never read or acted on").Then("navigate to a site")
	}
	if u, err := url.Parse(origin); err != nil || slices.Contains(stores, strings.TrimSuffix(u.Hostname(), ".")) {
		return "", fault.New(fault.BlockedOrigin, "%s is an extension store, which is never opened or read", origin).Then("leave that to the user")
	}
	return origin, nil
}

// ParseOrigin reads an origin as a person or an agent writes it. A path is refused, as a grant cannot be kept to one.
func ParseOrigin(text string) (string, error) {
	text = strings.TrimSpace(text)
	_, rest, _ := strings.Cut(strings.TrimSuffix(text, "/"), "://")
	if web.Origin(text) == "" || strings.ContainsAny(rest, `/?#@\`) {
		refusal := fault.New(fault.InvalidOrigin, "%.200q is not an origin", text)
		if origin := web.Origin(text); origin != "" {
			return "", refusal.Then("write it as %s, which covers all its pages", origin)
		}
		return "", refusal.Then("write a scheme, a host and any port, as https://example.com, with no wildcard")
	}
	return OriginOf(text)
}

// Check refuses an address whose origin has no grant. The refusal names the origin, and not the page.
func (g *Grants) Check(address string) error {
	if g == nil || address == "" || strings.HasPrefix(address, "about:blank") {
		return nil
	}
	origin, err := OriginOf(address)
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.origins[origin] {
		return nil
	}
	return fault.New(fault.NeedsPermission, "this is the user's own browser, and they have not granted %s", origin).
		With("origin", origin).Then("call grant_site with that origin, which asks them")
}

// Allows is Check for a caller that only filters.
func (g *Grants) Allows(address string) bool { return g.Check(address) == nil }

// Add grants an origin that has passed ParseOrigin.
func (g *Grants) Add(origin string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.origins[origin] = true
}

// Revoke reports whether there was a grant.
func (g *Grants) Revoke(origin string) (had bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	had = g.origins[origin]
	delete(g.origins, origin)
	return had
}

// List is in order.
func (g *Grants) List() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Sorted(maps.Keys(g.origins))
}

// HandOver grants a tab, by the browser's id for it, and the origin that it shows.
func (g *Grants) HandOver(tab, origin string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.tab, g.origins[origin] = tab, true
}

// TakeTab returns the tab that was handed over, once, or "".
func (g *Grants) TakeTab() (tab string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	tab, g.tab = g.tab, ""
	return tab
}
