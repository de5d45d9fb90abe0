package page

import (
	"sync"
	"sync/atomic"
)

// Memory is what a tab keeps when its page dies: the next Page starts from it.
type Memory struct {
	// Filmed is set while the tab is being recorded.
	Filmed atomic.Bool
	// Witness, if set, hears of what is done in the tab. It must not wait.
	Witness atomic.Pointer[func(Deed)]
	// WithPerson is set while a person has been asked to use the tab.
	WithPerson atomic.Bool

	mu      sync.Mutex
	place   Place
	lastRef int
	kept    keptSetup
}

// Place is where a tab is.
type Place struct {
	URL   string
	Title string
	// Submitted is set when loading URL again would send a form again.
	Submitted bool
	// Load counts the documents that the tab has loaded.
	Load int
}

// Place is the last one that the tab reached.
func (m *Memory) Place() Place {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.place
}

func (m *Memory) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

// nextRef never gives a number twice, so a ref from before a crash is stale and not another element's.
func (m *Memory) nextRef() (ref int) {
	m.update(func() {
		m.lastRef++
		ref = m.lastRef
	})
	return ref
}
