package config

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/spf13/pflag"
)

// otherVariables are names that OpenChrome for Node documents, beside our own.
var otherVariables = map[string][]string{
	"chrome-binary":     {"CHROME_BINARY", "CHROME_PATH"},
	"port":              {"CHROME_PORT"},
	"user-data-dir":     {"CHROME_USER_DATA_DIR"},
	"profile-directory": {"CHROME_PROFILE_DIRECTORY"},
	"launch-timeout":    {"CHROME_LAUNCH_TIMEOUT_MS"},
	"allow-path":        {"OPENCHROME_FILE_UPLOAD_ROOTS"},
	"persist-storage":   {"OC_PERSIST_STORAGE"},
	"storage-dir":       {"OC_STORAGE_DIR"},
}

// Loader fills settings from flags, variables and the config file.
type Loader struct {
	// Flags are for the command line to parse before Load.
	Flags    *pflag.FlagSet
	settings *Settings
	file     string
	// saved has the settings that came from the profile.
	saved map[string]bool
	// browserChosen is set once a source that outranks the one being read has said which browser to use.
	browserChosen bool
}

// NewLoader declares every setting's flag.
func NewLoader() *Loader { return NewLoaderFor(Process{}) }

// NewLoaderFor reads the variables and paths of another process.
func NewLoaderFor(p Process) *Loader {
	l := &Loader{Flags: pflag.NewFlagSet("settings", pflag.ContinueOnError), settings: &Settings{Process: p}, saved: map[string]bool{}}
	l.Flags.SortFlags = false
	l.Flags.StringVar(&l.file, "config", "", "the config file, in place of config.toml in the data folder")
	l.settings.declare(l.Flags)
	return l
}

// Variables are the names that set a flag, the first one found winning.
func Variables(f *pflag.Flag) []string {
	own := "OPENCHROME_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
	if f.Value.Type() == "duration" {
		own += "_MS"
	}
	return append([]string{own}, otherVariables[f.Name]...)
}

// Load completes what the flags left unset, and checks the result.
func (l *Loader) Load() (*Settings, error) {
	s := l.settings
	var err error
	if s.Home, err = s.Process.Home(); err != nil {
		return nil, err
	}
	portFlag := l.Flags.Changed("http-port")
	problems := l.fromSources()
	s.completePaths()
	problems = append(problems, s.load(s.Home), l.checkProfile(), s.readGrants())
	l.Flags.VisitAll(func(f *pflag.Flag) { problems = append(problems, checkRange(f)) })
	if hclog.LevelFromString(s.LogLevel) == hclog.NoLevel {
		problems = append(problems, fmt.Errorf("log-level is %q, and must be trace, debug, info, warn or error", s.LogLevel))
	}
	if setting := s.NeedsFullBrowser(); setting != "" && s.HeadlessShell {
		problems = append(problems, fmt.Errorf("%s needs a full browser, and cannot go with headless-shell", setting))
	}
	if !slices.Contains([]string{"all", "core"}, s.Tools) {
		problems = append(problems, fmt.Errorf("tools is %q, and must be all or core", s.Tools))
	}
	s.DenyTools = items(s.DenyTools)
	return s, errors.Join(append(problems, s.complete(portFlag), s.loadGuard(), s.checkSource())...)
}

// fromSources reads what the flags outrank, in order: the saved profile, the variables and the config file.
func (l *Loader) fromSources() (problems []error) {
	s := l.settings
	config := l.Flags.Lookup("config")
	problems = append(problems, l.fromVariable(config))
	path, entries, err := l.readFile()
	profile := cmp.Or(s.Profile, s.Process.Getenv(Variables(l.Flags.Lookup("profile"))[0]))
	for key, value := range entries {
		if settingName(key) == "profile" {
			profile = cmp.Or(profile, fmt.Sprint(value))
		}
	}
	l.browserChosen = slices.ContainsFunc(connections, l.Flags.Changed)
	problems = append(problems, err, l.fromProfile(profile))
	choosers := slices.Concat(connections, []string{"profile", "isolated", "server-mode"})
	l.browserChosen = slices.ContainsFunc(choosers, l.Flags.Changed)
	l.Flags.VisitAll(func(f *pflag.Flag) { problems = append(problems, l.fromVariable(f)) })
	l.browserChosen = slices.ContainsFunc(choosers, l.Flags.Changed)
	return append(problems, l.setEntries(path, entries))
}

// outranked is true of a setting that an earlier source has set, or has made beside the point.
func (l *Loader) outranked(f *pflag.Flag) bool {
	switch {
	case f.Changed:
		return true
	case f.Name == "chrome-binary":
		return l.Flags.Changed("browser") && !l.saved["chrome-binary"]
	}
	return l.browserChosen && (slices.Contains(connections, f.Name) || f.Name == "endpoint-header" && l.settings.Endpoint == "")
}

func (l *Loader) fromVariable(f *pflag.Flag) error {
	for _, name := range Variables(f) {
		text := l.settings.Process.Getenv(name)
		if text == "" || l.outranked(f) {
			continue
		}
		values := []string{text}
		switch {
		case f.Name == "allow-path":
			values = filepath.SplitList(text)
		case f.Value.Type() == "stringArray":
			values = strings.Split(text, "\n")
		case f.Value.Type() == "duration":
			values[0] += "ms"
		}
		if err := l.set(f, values); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

var truthWords = map[string]string{"yes": "true", "on": "true", "no": "false", "off": "false"}

func (l *Loader) set(f *pflag.Flag, values []string) error {
	for _, value := range values {
		if word, ok := truthWords[strings.ToLower(value)]; ok && f.Value.Type() == "bool" {
			value = word
		}
		if err := l.Flags.Set(f.Name, value); err != nil {
			return err
		}
	}
	return nil
}

// checkRange refuses what no time-out or limit can mean. Zero is allowed where the help gives it a meaning.
func checkRange(f *pflag.Flag) error {
	var value int64
	switch f.Value.Type() {
	case "duration":
		duration, _ := time.ParseDuration(f.Value.String())
		value = int64(duration)
	case "int":
		value, _ = strconv.ParseInt(f.Value.String(), 10, 64)
	default:
		return nil
	}
	if value < 0 || value == 0 && !strings.Contains(f.Usage, "; 0 ") {
		return fmt.Errorf("%s is %s, and must be above 0", f.Name, f.Value)
	}
	return nil
}
