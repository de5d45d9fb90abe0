package plan

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/registry"
	"github.com/openchrome/openchrome/internal/store"
)

// Shelf is the folder of saved plans. Each is a file, <id>.json, that people may edit.
type Shelf struct{ dir string }

// ShelfIn is the shelf of a data folder.
func ShelfIn(home string) Shelf { return Shelf{filepath.Join(home, "plans")} }

// nodeIndex is where OpenChrome for Node lists its plans' files.
const nodeIndex = "plan-registry.json"

var planID = regexp.MustCompile(`^[\p{L}\d][\p{L}\d_.-]*$`)

const longestID = 100

// paths finds each plan's file. It looks afresh each time, so an edit needs no restart.
func (s Shelf) paths() (map[string]string, error) {
	paths := map[string]string{}
	text, err := files.ReadText(filepath.Join(s.dir, nodeIndex))
	if err == nil {
		var index struct {
			Plans []struct {
				ID   string `json:"id"`
				Path string `json:"planPath"`
			} `json:"plans"`
		}
		err = registry.Unmarshal([]byte(text), &index)
		for _, entry := range index.Plans {
			if !filepath.IsAbs(entry.Path) {
				entry.Path = filepath.Join(s.dir, entry.Path)
			}
			if _, err := os.Stat(entry.Path); err == nil {
				paths[entry.ID] = entry.Path
			}
		}
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fault.New(fault.InvalidInput, "%s: %w", filepath.Join(s.dir, nodeIndex), err)
	}
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".json") && name != nodeIndex {
			paths[strings.TrimSuffix(name, filepath.Ext(name))] = filepath.Join(s.dir, name)
		}
	}
	return paths, nil
}

func (s Shelf) path(id string) (string, error) {
	paths, err := s.paths()
	if err == nil && paths[id] == "" {
		err = fault.New(fault.InvalidInput, "planId %q names no saved plan", id).With("availablePlans", slices.Sorted(maps.Keys(paths)))
	}
	return paths[id], err
}

// Load reads a saved plan.
func (s Shelf) Load(id string) (*Plan, error) {
	path, err := s.path(id)
	if err != nil {
		return nil, err
	}
	p, err := ReadFile(path)
	if err == nil {
		p.ID, p.Shelved = id, true
	}
	return p, err
}

// CanSave refuses a bad id, and one that another plan has. Saving the same plan again is not an overwrite.
func (s Shelf) CanSave(id string, p *Plan, overwrite bool) error {
	if !planID.MatchString(id) || len(id) > longestID || strings.EqualFold(id+".json", nodeIndex) {
		return fault.New(fault.InvalidInput, "%q cannot name a plan: use letters, digits, dots, _ and -", id)
	}
	paths, err := s.paths()
	for other, path := range paths {
		// Many file systems take Login.json and login.json for one file.
		if !strings.EqualFold(other, id) || overwrite && other == id {
			continue
		}
		if old, err := ReadFile(path); err != nil || !bytes.Equal(old.file(other), p.file(id)) {
			return fault.New(fault.InvalidInput, "another plan is named %q", other).Then("choose another name, or pass overwrite: true")
		}
	}
	return err
}

// Save stores a plan, and returns its file.
func (s Shelf) Save(id string, p *Plan, overwrite bool) (path string, err error) {
	if err := cmp.Or(s.CanSave(id, p, overwrite), os.MkdirAll(s.dir, 0o700)); err != nil {
		return "", err
	}
	path = filepath.Join(s.dir, id+".json")
	return path, files.Replace(path, p.file(id))
}

func (p Plan) file(id string) []byte {
	p.Format, p.ID, p.Shelved = fileFormat, id, false
	text := registry.JSON(p)
	_ = text.Indent(jsontext.WithIndent("  ")) // it is our own JSON
	return append(text, '\n')
}

// Remove deletes a plan's file, unless that lies outside the shelf.
func (s Shelf) Remove(ctx context.Context, stats *store.Store, id string) error {
	path, err := s.path(id)
	if err != nil {
		return err
	}
	if below, err := filepath.Rel(s.dir, path); err != nil || !filepath.IsLocal(below) {
		return fault.New(fault.InvalidInput, "plan %s is kept at %s, outside the plans folder", id, path).Then("take it out of %s", nodeIndex)
	}
	if err := os.Remove(path); err != nil {
		return err
	}
	return forget(ctx, stats, id)
}

// Listed is a saved plan in brief.
type Listed struct {
	ID          string   `json:"id"`
	Description string   `json:"description,omitempty"`
	Parameters  []string `json:"parameters,omitempty"`
	Steps       int      `json:"steps,omitzero"`
	Stats       *Stats   `json:"stats,omitzero"`
	// Problem is why the file, or its statistics, cannot be read.
	Problem string `json:"problem,omitempty"`
}

// List describes every saved plan.
func (s Shelf) List(ctx context.Context, stats *store.Store) ([]Listed, error) {
	paths, err := s.paths()
	listed := []Listed{}
	for _, id := range slices.Sorted(maps.Keys(paths)) {
		entry := Listed{ID: id}
		p, err := ReadFile(paths[id])
		if err == nil {
			entry.Description, entry.Parameters, entry.Steps = p.Description, p.Inputs(), len(p.Steps)
			entry.Stats, err = p.stats(ctx, stats, id)
		}
		if err != nil {
			entry.Problem = fault.From(err).Message
		}
		listed = append(listed, entry)
	}
	return listed, err
}
