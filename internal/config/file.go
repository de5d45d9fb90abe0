package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/openchrome/openchrome/internal/files"
)

const fileVersion = 1

// readFile reads the TOML file, whose keys are the flags' names.
func (l *Loader) readFile() (path string, entries map[string]any, err error) {
	path = cmp.Or(l.settings.Process.Abs(l.file), filepath.Join(l.settings.Home, "config.toml"))
	if entries, err = readEntries(path); errors.Is(err, fs.ErrNotExist) && l.file == "" {
		err = nil
	}
	return path, entries, err
}

func readEntries(path string) (entries map[string]any, err error) {
	text, err := files.ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("config file: %w", err)
	}
	if _, err := toml.Decode(text, &entries); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return entries, nil
}

func (l *Loader) setEntries(path string, entries map[string]any) error {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := l.setEntry(key, entries[key]); err != nil {
			return fmt.Errorf("%s: %s: %w", path, key, err)
		}
	}
	return nil
}

func settingName(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "-")) }

func (l *Loader) setEntry(key string, value any) error {
	name := settingName(key)
	if name == "version" {
		if fmt.Sprint(value) != fmt.Sprint(fileVersion) {
			return fmt.Errorf("this program reads version %d", fileVersion)
		}
		return nil
	}
	f := l.Flags.Lookup(name)
	if f == nil || name == "config" {
		return errors.New("no such setting; the keys are the flags of `openchrome serve --help`")
	}
	list, isList := value.([]any)
	if _, isTable := value.(map[string]any); isTable || isList && f.Value.Type() != "stringArray" {
		return errors.New("takes a single value")
	}
	if l.outranked(f) {
		return nil
	}
	if !isList {
		list = []any{value}
	} else if len(list) == 0 && name == "allowed-domains" {
		list = []any{""} // to be refused, and not taken for no limit
	}
	values := make([]string, len(list))
	for i, item := range list {
		values[i] = fmt.Sprint(item)
	}
	return l.set(f, values)
}
