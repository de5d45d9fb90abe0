package bridge

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
)

// Pairs are the browsers that may connect.
type Pairs struct {
	Version int `json:"version"`
	// Chosen names the one that agents use.
	Chosen   string `json:"chosen"`
	Browsers []Pair `json:"browsers"`
}

// Pair is one browser.
type Pair struct {
	Name   string `json:"name"`
	Secret string `json:"secret"`
}

const pairsVersion = 1

// PairsFile is where a data folder keeps them.
func PairsFile(home string) string { return filepath.Join(home, "paired-browsers.json") }

// ReadPairs has none if there is no file.
func ReadPairs(home string) (p Pairs, err error) {
	if err = files.LoadJSON(PairsFile(home), pairsVersion, &p); errors.Is(err, fs.ErrNotExist) {
		return Pairs{Version: pairsVersion}, nil
	} else if err != nil {
		return Pairs{}, errors.New(fault.From(err).Message)
	}
	return p, nil
}

// ChangePairs saves what change makes of them, unless it fails.
func ChangePairs(home string, change func(*Pairs) error) error {
	lock := flock.New(PairsFile(home) + ".lock")
	if err := errors.Join(os.MkdirAll(home, 0o700), lock.Lock()); err != nil {
		return err
	}
	defer lock.Close()
	p, err := ReadPairs(home)
	if err != nil {
		return err
	}
	if err := change(&p); err != nil {
		return err
	}
	return files.SaveJSON(PairsFile(home), p)
}

// Add takes a secret as it was typed. It replaces a browser of the same name or secret, and the first one is chosen.
func (p *Pairs) Add(name, typed string) error {
	secret := strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(typed, "-", " ")), ""))
	if !regexp.MustCompile(`^[2-9A-HJ-NP-Z]{24}$`).MatchString(secret) {
		return errors.New("that is not a secret of the extension's; its popup shows one, as six groups of four letters and digits")
	}
	if name = strings.TrimSpace(name); !regexp.MustCompile(`^[\pL\pN][\pL\pN _.-]{0,63}$`).MatchString(name) {
		return fmt.Errorf("the name %q must be of letters, digits, spaces, - and _", name)
	}
	p.Browsers = slices.DeleteFunc(p.Browsers, func(b Pair) bool { return b.Secret == secret || strings.EqualFold(b.Name, name) })
	if _, err := p.find(p.Chosen); err != nil {
		p.Chosen = name
	}
	p.Browsers = append(p.Browsers, Pair{name, secret})
	return nil
}

func (p *Pairs) find(name string) (int, error) {
	i := slices.IndexFunc(p.Browsers, func(b Pair) bool { return strings.EqualFold(b.Name, name) })
	if i < 0 {
		return i, fmt.Errorf("no browser %q is paired; `openchrome extension list` shows those that are", name)
	}
	return i, nil
}

// Choose has agents use that browser from now on.
func (p *Pairs) Choose(name string) error {
	i, err := p.find(name)
	if err == nil {
		p.Chosen = p.Browsers[i].Name
	}
	return err
}

// Remove chooses no other in its place, as that one has other logins.
func (p *Pairs) Remove(name string) error {
	i, err := p.find(name)
	if err != nil {
		return err
	}
	if p.Browsers[i].Name == p.Chosen {
		p.Chosen = ""
	}
	p.Browsers = slices.Delete(p.Browsers, i, i+1)
	return nil
}

// chosen is the zero Pair if there is none.
func (p *Pairs) chosen() Pair {
	if i, err := p.find(p.Chosen); err == nil {
		return p.Browsers[i]
	}
	return Pair{}
}
