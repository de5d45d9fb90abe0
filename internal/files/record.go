package files

import (
	"crypto/rand"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/openchrome/openchrome/internal/fault"
)

// SaveJSON replaces a file of ours, and makes its folder if need be.
func SaveJSON(path string, value any) error {
	text, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("  "), json.Deterministic(true))
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return err
	}
	return Replace(path, append(text, '\n'))
}

// LoadJSON reads a file of ours whose key "version" is at most known. One that is missing is no_match.
func LoadJSON(path string, known int, into any) error {
	text, err := ReadText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fault.New(fault.NoMatch, "there is no %s", path).CausedBy(err)
	}
	var marked struct {
		Version int `json:"version"`
	}
	if err == nil && json.Unmarshal([]byte(text), &marked) == nil && marked.Version > known {
		return fault.New(fault.Unsupported, "%s has version %d, and this program reads version %d", path, marked.Version, known).Then("upgrade OpenChrome")
	} else if err == nil {
		err = json.Unmarshal([]byte(text), into)
	}
	if err != nil {
		return fault.New(fault.InvalidInput, "%s: %w", path, err)
	}
	return nil
}

// Cabinet is a folder of records, each in a folder of its own that its id names.
type Cabinet struct {
	Dir string
	// Noun is what a record is called.
	Noun string
}

// NewID sorts by time.
func NewID() string {
	return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:5])
}

const idPattern = `^\d{8}-\d{6}-[a-z2-7]{5}$`

// Folder is that of a record which exists.
func (c Cabinet) Folder(id string) (string, error) {
	if valid, _ := regexp.MatchString(idPattern, id); valid {
		if _, err := os.Stat(filepath.Join(c.Dir, id)); err == nil {
			return filepath.Join(c.Dir, id), nil
		}
	}
	return "", fault.New(fault.NoMatch, "there is no %s %.80q", c.Noun, id)
}

// IDs are newest first.
func (c Cabinet) IDs() (ids []string) {
	entries, _ := os.ReadDir(c.Dir)
	valid := regexp.MustCompile(idPattern)
	for _, entry := range slices.Backward(entries) {
		if valid.MatchString(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

// Remove deletes a record with all its files.
func (c Cabinet) Remove(id string) error {
	folder, err := c.Folder(id)
	if err != nil {
		return err
	}
	return os.RemoveAll(folder)
}
