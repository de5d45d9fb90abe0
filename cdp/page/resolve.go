package page

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/openchrome/openchrome/internal/fault"
)

// Locator names one element in exactly one way.
type Locator struct {
	Ref, Selector string
	// Query is a name or a phrase, such as "second Delete link".
	Query string
	// Role keeps a query to the elements of that role. It may stand alone.
	Role string
	Like *Clues
}

// purpose narrows what a phrase may mean.
type purpose string

const (
	forAnything purpose = "any"
	forField    purpose = "field"
	forFile     purpose = "file"
)

const longestQuery = 1000

var (
	writtenAsRef      = regexp.MustCompile(`^(\[\d+\]|(ref|node)_\d+)$`)
	writtenAsSelector = regexp.MustCompile(`^(\w*[#.][a-zA-Z_][\w-]*|\w*\[[\w-]+([~|^$*]?=.+)?\])([ >.#:\[].*)?$`)
)

func (l Locator) check() error {
	given := 0
	for _, way := range []string{l.Ref, l.Selector, l.Query + l.Role, l.Like.String()} {
		if strings.TrimSpace(way) != "" {
			given++
		}
	}
	switch {
	case given == 0:
		return fault.New(fault.InvalidInput, "name the element with one of query, ref and selector")
	case given > 1:
		return fault.New(fault.InvalidInput, "query, ref and selector each name an element: give only one")
	case len(l.Query) > longestQuery:
		return fault.New(fault.InvalidInput, "query is longer than %d bytes", longestQuery)
	}
	return nil
}

// String is the locator as the caller wrote it.
func (l Locator) String() string {
	return cmp.Or(l.Ref, l.Selector, l.Like.String(), strings.TrimSpace(l.Role+" "+l.Query))
}

// described is an element as the engine names it.
type described struct {
	ID       int    `json:"id"`
	Role     string `json:"role"`
	Name     string `json:"name"`
	Context  string `json:"context"`
	State    string `json:"state"`
	document *document
}

func (d described) element() element { return element{d.document, d.ID} }

// label prints an element for a reply: [4] button "Save".
func (p *Page) label(d described) string {
	text := fmt.Sprintf("[%d] %s", p.refOf(d.element()), d.Role)
	if d.Name != "" {
		text += " " + strconv.Quote(d.Name)
	}
	if d.State != "" {
		text += " " + d.State
	}
	if d.Context != "" {
		text += " in " + strconv.Quote(d.Context)
	}
	return text
}

// tier is the elements that match a locator equally well. A lower rank is better.
type tier struct {
	rank     float64
	ordinal  int
	elements []element
}

// tiers matches a selector or a phrase in each document, and merges the answers, best first.
func (p *Page) tiers(ctx context.Context, documents []*document, l Locator, use purpose) ([]tier, error) {
	calls := make([]engineCall, len(documents))
	readings := readPhrase(l.Query)
	if l.Role != "" {
		readings = []phraseReading{{Name: readings[0].Name, Roles: []string{strings.ToLower(l.Role)}, RoleOnly: true}}
	}
	for i, d := range documents {
		switch {
		case l.Selector != "":
			calls[i] = d.send(ctx, "matchSelector", l.Selector)
		case l.Like != nil:
			calls[i] = d.send(ctx, "matchLike", l.Like)
		default:
			calls[i] = d.send(ctx, "matchPhrase", readings, use)
		}
	}
	var merged []tier
	for i, call := range calls {
		var groups []struct {
			Rank    float64 `json:"rank"`
			Ordinal int     `json:"ordinal"`
			IDs     []int   `json:"ids"`
		}
		if err := call.wait(ctx, &groups); err != nil && (i == 0 || !p.leftBy(err)) {
			return nil, err
		}
		for _, group := range groups {
			if group.Rank < 0 {
				return nil, fault.New(fault.InvalidInput, "%q is not a CSS selector", shorten(l.Selector, 200))
			}
			at := slices.IndexFunc(merged, func(t tier) bool { return t.rank == group.Rank })
			if at < 0 {
				at, merged = len(merged), append(merged, tier{rank: group.Rank, ordinal: group.Ordinal})
			}
			for _, id := range group.IDs {
				merged[at].elements = append(merged[at].elements, element{documents[i], id})
			}
		}
	}
	if len(merged) == 0 && l.Role == "" && writtenAsSelector.MatchString(l.Query) {
		if found, err := p.tiers(ctx, documents, Locator{Selector: l.Query}, use); !fault.Is(err, fault.InvalidInput) {
			return found, err
		}
	}
	slices.SortFunc(merged, func(a, b tier) int { return cmp.Compare(a.rank, b.rank) })
	return merged, nil
}

// counted applies the tier's ordinal.
func (t tier) counted() []element {
	switch {
	case t.ordinal == 0:
		return t.elements
	case t.ordinal < 0:
		return t.elements[len(t.elements)-1:]
	case t.ordinal > len(t.elements):
		return nil
	}
	return t.elements[t.ordinal-1 : t.ordinal]
}

const mostCandidates = 8

// resolve finds the one element that a locator names in the documents as they are now.
func (p *Page) resolve(ctx context.Context, documents []*document, l Locator, use purpose) (element, error) {
	if query := strings.TrimSpace(l.Query); l.Ref != "" || writtenAsRef.MatchString(query) {
		return p.liveElement(ctx, cmp.Or(l.Ref, query))
	}
	tiers, err := p.tiers(ctx, documents, l, use)
	if err != nil {
		return element{}, err
	}
	if len(tiers) == 0 {
		if _, notNumber := strconv.Atoi(l.Query); notNumber == nil && use != forAnything {
			return p.liveElement(ctx, l.Query)
		}
		return element{}, noMatch(l, use)
	}
	best := tiers[0]
	matches := best.counted()
	if len(matches) == 1 {
		return matches[0], nil
	}
	candidates, err := p.labels(ctx, best.elements[:min(len(best.elements), mostCandidates)])
	if err != nil {
		return element{}, err
	}
	if len(matches) == 0 {
		return element{}, fault.New(fault.NoMatch, "%q asks for number %d of %d", l, best.ordinal, len(best.elements)).With("near", candidates)
	}
	return element{}, fault.New(fault.Ambiguous, "%d elements match %q", len(matches), shorten(l.String(), 200)).
		With("candidates", candidates).Then("give the ref of the one that you mean")
}

func noMatch(l Locator, use purpose) *fault.Fault {
	what := map[bool]string{true: "no field", false: "nothing"}[use == forField]
	if l.Like != nil {
		return fault.New(fault.NoMatch, "the page has no %s", shorten(l.String(), 300))
	}
	return fault.New(fault.NoMatch, "%s matches %q", what, shorten(l.String(), 200)).Then("read the page, and use a ref")
}

// withNearMisses adds the likeliest controls to a no_match fault. It is done once, when the waiting is over.
func (p *Page) withNearMisses(ctx context.Context, err error, documents []*document, l Locator, use purpose) error {
	if !fault.Is(err, fault.NoMatch) || fault.From(err).Evidence != nil {
		return err
	}
	type miss struct {
		described
		Likeness float64 `json:"likeness"`
	}
	var misses []miss
	for _, d := range documents {
		var found []miss
		// A document that cannot answer has none to offer.
		_ = d.call(ctx, &found, "nearMisses", l.String(), use)
		for _, m := range found {
			m.document = d
			misses = append(misses, m)
		}
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(b.Likeness, a.Likeness) })
	var near []string
	for _, m := range misses[:min(len(misses), 5)] {
		near = append(near, p.label(m.described))
	}
	if near == nil {
		return err
	}
	return fault.From(err).With("near", near)
}

// labels prints elements with the context that tells them apart.
func (p *Page) labels(ctx context.Context, elements []element) ([]string, error) {
	calls := make([]engineCall, len(elements))
	for i, el := range elements {
		calls[i] = el.document.send(ctx, "describeMatch", el.id)
	}
	var labels []string
	for i, call := range calls {
		found := described{document: elements[i].document}
		if err := call.wait(ctx, &found); err != nil {
			return nil, err
		}
		if found.ID != 0 {
			labels = append(labels, p.label(found))
		}
	}
	return labels, nil
}
