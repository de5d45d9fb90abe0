package llm

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
)

// Model is an endpoint and a model on it.
type Model struct {
	Alias   string `json:"alias"`
	BaseURL string `json:"baseUrl"`
	Name    string `json:"model"`
	Key     string `json:"key,omitempty"`
	// The prices are for a million tokens.
	InputPrice  float64 `json:"inputPrice,omitzero"`
	OutputPrice float64 `json:"outputPrice,omitzero"`
	// Stronger is the alias that a stuck run moves to.
	Stronger string `json:"stronger,omitempty"`
}

// Check refuses a model that could not be asked.
func (m Model) Check() error {
	u, err := url.Parse(m.BaseURL)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" || u.User != nil || u.RawQuery != "":
		return fault.New(fault.InvalidInput, "the base URL must be like https://host/v1, with no password or query")
	case strings.HasSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions"):
		return fault.New(fault.InvalidInput, "leave /chat/completions out of the base URL")
	case m.Name == "":
		return fault.New(fault.InvalidInput, "name the model, as its endpoint knows it")
	case m.InputPrice < 0 || m.OutputPrice < 0:
		return fault.New(fault.InvalidInput, "a price cannot be below 0")
	case strings.ContainsFunc(m.Key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return fault.New(fault.InvalidInput, "the key has a space or another character that no key has")
	}
	return nil
}

// Aliases are the models of a data folder. The first is the default.
type Aliases struct{ Home string }

type aliasFile struct {
	Version int     `json:"version"`
	Models  []Model `json:"models"`
}

// File holds the keys, and only its owner can read it.
func (a Aliases) File() string { return filepath.Join(a.Home, "models.json") }

// List has the keys too.
func (a Aliases) List() ([]Model, error) {
	var stored aliasFile
	if err := files.LoadJSON(a.File(), 1, &stored); !errors.Is(err, fs.ErrNotExist) {
		return stored.Models, err
	}
	return nil, nil
}

func indexOf(models []Model, alias string) int {
	return slices.IndexFunc(models, func(m Model) bool { return strings.EqualFold(m.Alias, strings.TrimSpace(alias)) })
}

// Find returns the model of an alias, or for "" the default.
func (a Aliases) Find(alias string) (Model, error) {
	models, err := a.List()
	if i := indexOf(models, alias); err != nil {
		return Model{}, err
	} else if i >= 0 || alias == "" && len(models) > 0 {
		return models[max(i, 0)], nil
	}
	missing := fault.New(fault.InvalidInput, "there is no model alias %.80q", alias)
	if alias == "" {
		missing = fault.New(fault.InvalidInput, "no model has been set")
	}
	return Model{}, missing.Then("add one under Models in the page that `openchrome app` opens")
}

var changing sync.Mutex

func (a Aliases) change(edit func([]Model) []Model) error {
	changing.Lock()
	defer changing.Unlock()
	models, err := a.List()
	if err != nil {
		return err
	}
	return files.SaveJSON(a.File(), aliasFile{1, edit(models)})
}

// Save adds or replaces an alias. With no key it keeps its old one, unless that would then go to another address.
func (a Aliases) Save(m Model) error {
	for _, text := range []*string{&m.Alias, &m.BaseURL, &m.Name, &m.Key, &m.Stronger} {
		*text = strings.TrimSpace(*text)
	}
	if valid, _ := regexp.MatchString(`^\pL[\pL\d._-]{0,39}$`, m.Alias); !valid {
		return fault.New(fault.InvalidInput, "an alias is a letter and up to 39 more letters, digits, dots or dashes")
	} else if err := m.Check(); err != nil {
		return err
	}
	return a.change(func(models []Model) []Model {
		i := indexOf(models, m.Alias)
		if i < 0 {
			return append(models, m)
		} else if models[i].BaseURL == m.BaseURL {
			m.Key = cmp.Or(m.Key, models[i].Key)
		}
		return slices.Replace(models, i, i+1, m)
	})
}

// Delete forgets an alias and its key.
func (a Aliases) Delete(alias string) error {
	return a.change(func(models []Model) []Model {
		return slices.DeleteFunc(models, func(m Model) bool { return strings.EqualFold(m.Alias, alias) })
	})
}
