package routine

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/events"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/registry"
)

// Shelf is the routines of a data folder: one Markdown file each, read afresh on every use.
type Shelf struct{ Home string }

const extension, offerExtension = ".md", ".repair"

// Name is text as a routine's name, and its file's.
func Name(typed string) string { return slug(strings.TrimSuffix(typed, extension), "-") }

func (s Shelf) dir() string { return filepath.Join(s.Home, "routines") }

// Names are in order. A file that a person has named otherwise answers to its name as Name writes it.
func (s Shelf) Names() (names []string) { return slices.Sorted(maps.Keys(s.paths())) }

func (s Shelf) paths() map[string]string {
	paths := map[string]string{}
	entries, _ := os.ReadDir(s.dir())
	for _, entry := range entries {
		if stem, ok := strings.CutSuffix(strings.ToLower(entry.Name()), extension); ok && !strings.HasPrefix(stem, ".") {
			paths[Name(stem)] = filepath.Join(s.dir(), entry.Name())
		}
	}
	return paths
}

// Path is the file of a routine that exists.
func (s Shelf) Path(name string) (string, error) {
	if path := s.paths()[Name(name)]; path != "" {
		return path, nil
	}
	return "", fault.New(fault.NoMatch, "there is no routine %.80q", name).With("routines", s.Names())
}

// Text is a routine's file as it is.
func (s Shelf) Text(name string) (string, error) {
	path, err := s.Path(name)
	if err != nil {
		return "", err
	}
	return files.ReadText(path)
}

// Load reads and checks a routine.
func (s Shelf) Load(name string, tools *registry.Registry) (*Routine, error) {
	text, err := s.Text(name)
	if err != nil {
		return nil, err
	}
	r, err := checked(name, text, tools)
	if f := fault.From(err); f != nil {
		return nil, f.Reworded("%s%s: %s", Name(name), extension, f.Message)
	}
	return r, nil
}

func checked(name, text string, tools *registry.Registry) (*Routine, error) {
	r, err := Parse(Name(name), text)
	if err != nil {
		return nil, err
	}
	return r, r.Check(tools)
}

// free is the path for a new routine.
func (s Shelf) free(name string) (string, error) {
	if name = Name(name); name == "" || len(name) > 100 {
		return "", invalid("a routine's name is up to 100 letters and digits")
	} else if _, err := s.Path(name); err == nil {
		return "", invalid("there is already a routine %q", name).Then("choose another name, or delete that one")
	}
	return filepath.Join(s.dir(), name+extension), os.MkdirAll(s.dir(), 0o700)
}

// Save stores text as it is, once it has been checked. It replaces a routine only if it may.
func (s Shelf) Save(name, text string, replace bool, tools *registry.Registry) error {
	path, err := s.Path(name)
	if err != nil || !replace {
		path, err = s.free(name)
	}
	if _, problem := checked(name, text, tools); cmp.Or(err, problem) != nil {
		return cmp.Or(err, problem)
	}
	defer s.changed(name)
	return errors.Join(files.Replace(path, []byte(text)), s.Decline(name))
}

func (s Shelf) changed(name string) {
	events.Publish(s.Home, events.Event{Topic: "routines", ID: Name(name)})
}

// Rename changes the title too, if that was the old name.
func (s Shelf) Rename(name, to string) error {
	path, missing := s.Path(name)
	target, taken := s.free(to)
	text, err := s.Text(name)
	if err = cmp.Or(missing, taken, err); err == nil {
		err = files.Replace(target, []byte(strings.Replace(text, "# "+Name(name)+"\n", "# "+Name(to)+"\n", 1)))
	}
	if err != nil {
		return err
	}
	defer s.changed(to)
	return errors.Join(s.Decline(name), os.Remove(path))
}

// Delete removes a routine's file.
func (s Shelf) Delete(name string) error {
	path, err := s.Path(name)
	if err != nil {
		return err
	}
	defer s.changed(name)
	return errors.Join(s.Decline(name), os.Remove(path))
}

// Repair is a change that made a replay work, and that waits for the person's word.
type Repair struct {
	Step int `json:"step"`
	// Was and Now are the step's call.
	Was jsontext.Value `json:"was"`
	Now jsontext.Value `json:"now"`
}

type offer struct {
	Version int      `json:"version"`
	Repairs []Repair `json:"repairs"`
}

func (s Shelf) offerFile(name string) string {
	return filepath.Join(s.dir(), Name(name)+offerExtension)
}

// Offered are the repairs that wait.
func (s Shelf) Offered(name string) []Repair {
	var o offer
	_ = files.LoadJSON(s.offerFile(name), 1, &o) // the next replay offers them again
	return o.Repairs
}

func (s Shelf) offer(name string, repairs []Repair) error {
	defer s.changed(name)
	return files.SaveJSON(s.offerFile(name), offer{1, repairs})
}

// Decline drops them.
func (s Shelf) Decline(name string) error {
	if err := os.Remove(s.offerFile(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Accept puts them in the routine's file, and leaves the rest of it as the person wrote it.
func (s Shelf) Accept(name string, tools *registry.Registry) error {
	text, err := s.Text(name)
	repairs := s.Offered(name)
	if err != nil || len(repairs) == 0 {
		return cmp.Or(err, error(invalid("no repair of %s is waiting", Name(name))))
	}
	for _, repair := range repairs {
		if _, _ = repair.Was.Compact(), repair.Now.Compact(); !strings.Contains(text, string(repair.Was)) {
			return invalid("step %d is no longer written as it was; put this in its place yourself: %s", repair.Step, repair.Now)
		}
		text = strings.Replace(text, string(repair.Was), string(repair.Now), 1)
	}
	return s.Save(name, text, true, tools)
}
