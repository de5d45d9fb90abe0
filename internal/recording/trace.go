// Package recording keeps what was done in a session's tabs, by a person or an agent, as a trace with keyframes.
//
// The page leaves passwords and card numbers out before they reach us, and keyframes have their fields painted over.
// A trace is saved as it grows, so one that is cut off keeps what it had.
package recording

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/events"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/policy"
)

// Trace is a recording as it is stored.
type Trace struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Started time.Time `json:"started"`
	// Intent is the person's note of what they meant to do.
	Intent  string  `json:"intent"`
	Entries []Entry `json:"entries"`
	// Private is set if the session was the operator's, whose pages other clients of the data folder must not see.
	Private bool `json:"private,omitzero"`
	// Full is set if later deeds were dropped.
	Full bool `json:"full,omitzero"`
}

// Entry is a deed in a tab.
type Entry struct {
	page.Deed
	Tab string `json:"tab"`
	// Keyframe is set if there is a picture of the page after it.
	Keyframe bool `json:"keyframe,omitzero"`
}

const (
	version, traceFile         = 1, "trace.json"
	mostEntries, mostKeyframes = 5000, 300
	// keyframeDelay lets the page answer first.
	keyframeDelay = 350 * time.Millisecond
)

// Shelf is the recordings of a data folder.
type Shelf struct {
	files.Cabinet
	home string
	// stranger is set for a client that is not the operator's.
	stranger bool
}

// In returns the shelf of that data folder.
func In(home string) Shelf {
	return Shelf{files.Cabinet{Dir: filepath.Join(home, "recordings"), Noun: "recording"}, home, false}
}

// For returns the shelf as a client may see it.
func For(access *policy.Access) Shelf {
	s := In(access.Home)
	s.stranger = !access.Owner
	return s
}

// live has the *Recorder of each recording in progress, by its folder.
var live sync.Map

// Live is the recorder of a recording in progress, or nil.
func (s Shelf) Live(id string) *Recorder {
	found, _ := live.Load(filepath.Join(s.Dir, id))
	r, _ := found.(*Recorder)
	return r
}

// Load reads a trace, as far as it has got.
func (s Shelf) Load(id string) (t Trace, err error) {
	folder, err := s.Folder(id)
	if r := s.Live(id); r != nil {
		t = r.Trace()
	} else if err == nil {
		err = files.LoadJSON(filepath.Join(folder, traceFile), version, &t)
	}
	if t.Private && s.stranger {
		return Trace{}, fault.New(fault.NeedsPermission, "that recording is the operator's")
	}
	return t, err
}

// Save stores a trace that has ended.
func (s Shelf) Save(t Trace) error {
	defer events.Publish(s.home, events.Event{Topic: "recordings", ID: t.ID})
	return files.SaveJSON(filepath.Join(s.Dir, t.ID, traceFile), t)
}

// Keyframe is the JPEG of an entry.
func (s Shelf) Keyframe(id string, entry int) ([]byte, error) {
	if _, err := s.Load(id); err != nil {
		return nil, err
	}
	picture, err := os.ReadFile(keyframeFile(filepath.Join(s.Dir, id), entry))
	if err != nil {
		return nil, fault.New(fault.NoMatch, "that step has no keyframe")
	}
	return picture, nil
}

func keyframeFile(folder string, entry int) string {
	return filepath.Join(folder, fmt.Sprint(entry, ".jpg"))
}
