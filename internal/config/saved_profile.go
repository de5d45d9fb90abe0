package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/spf13/pflag"

	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/files"
)

// A profile is a folder in here, or a file of the same name that remembers its Source, or both.
const profilesFolder = "profiles"

// ProfileFile is where a profile's settings are saved, in the config file's format.
func ProfileFile(home, name string) string { return filepath.Join(home, profilesFolder, name+".toml") }

// Profiles names those of a data folder, the default one first.
func Profiles(home string) []string {
	names := []string{DefaultProfile}
	entries, _ := os.ReadDir(filepath.Join(home, profilesFolder))
	for _, entry := range entries {
		name, isFile := strings.CutSuffix(entry.Name(), ".toml")
		if _, err := profileName(name); err == nil && (isFile || entry.IsDir()) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// SourceFlags are the settings that a profile remembers.
func (l *Loader) SourceFlags() *pflag.FlagSet {
	names, own := pflag.NewFlagSet("", pflag.ContinueOnError), pflag.NewFlagSet("", pflag.ContinueOnError)
	names.SortFlags, own.SortFlags = false, false
	new(Source).declare(names)
	names.VisitAll(func(f *pflag.Flag) { own.AddFlag(l.Flags.Lookup(f.Name)) })
	return own
}

// SaveProfile remembers the flags that were given, under a name that has no saved settings yet.
func (l *Loader) SaveProfile(typed string) (name string, err error) {
	s := l.settings
	if s.Home, err = s.Process.Home(); err != nil {
		return "", err
	}
	s.completePaths()
	name, err = profileName(typed)
	if err = errors.Join(err, s.checkAlone()); err != nil {
		return "", err
	}
	path := ProfileFile(s.Home, name)
	if slices.Contains(Profiles(s.Home), name) {
		return "", fmt.Errorf("there is already a profile %q", name)
	}
	entries := map[string]any{"version": fileVersion}
	l.SourceFlags().VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			entries[f.Name] = typedValue(l.Flags, f)
		}
	})
	text, err := toml.Marshal(entries)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); err != nil {
		return "", err
	}
	return name, files.Replace(path, text)
}

func typedValue(flags *pflag.FlagSet, f *pflag.Flag) (value any) {
	switch f.Value.Type() {
	case "bool":
		value, _ = flags.GetBool(f.Name)
	case "int":
		value, _ = flags.GetInt(f.Name)
	case "stringArray":
		value = f.Value.(pflag.SliceValue).GetSlice()
	default:
		value = f.Value.String()
	}
	return value
}

// fromProfile reads the saved settings of a profile, if it has any.
func (l *Loader) fromProfile(typed string) error {
	name, err := profileName(typed)
	if err != nil {
		return nil // checkProfile says so
	}
	path := ProfileFile(l.settings.Home, name)
	entries, err := readEntries(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	own, given := l.SourceFlags(), l.settings.Browser
	for key, value := range entries {
		setting := settingName(key)
		if setting != "version" && own.Lookup(setting) == nil {
			return fmt.Errorf("%s: %s: a profile holds only the flags of `openchrome profiles create --help`", path, key)
		}
		if asked, err := brands.Named(given); setting == "browser" && err == nil && !strings.EqualFold(asked.ID, fmt.Sprint(value)) {
			return fmt.Errorf("the profile %s is for %v, and %s cannot read it", name, value, asked.Name)
		}
		l.saved[setting] = !l.Flags.Changed(setting)
	}
	return l.setEntries(path, entries)
}

// ForProfile is s on the browser of another profile, under the same policy and domain guard.
func (s *Settings) ForProfile(typed string) (*Settings, error) {
	name, _ := profileName(strings.TrimSpace(typed))
	if known := Profiles(s.Home); !slices.Contains(known, name) {
		return nil, fmt.Errorf("there is no profile %.80q, only %s; `openchrome profiles create` makes one", typed, strings.Join(known, ", "))
	}
	l := NewLoaderFor(s.Process)
	l.settings.Home = s.Home
	if err := l.fromProfile(name); err != nil {
		return nil, err
	}
	l.settings.completePaths()
	other := *s
	other.Source, other.Profile = l.settings.Source, name
	other.Isolated, other.ServerMode, other.HeadlessShell, other.PersistStorage = false, false, false, false
	other.StorageState, other.ProfileDirectory = "", ""
	if !l.saved["headless"] {
		other.Headless = s.Headless || s.ServerMode
	}
	if other.Browser == "" && other.ChromeBinary == "" && s.Browser == "" && !s.Firefox() && !s.ServerMode {
		other.ChromeBinary = s.ChromeBinary
	}
	return &other, other.checkSource()
}
