package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/files"
)

// Process is the one whose settings these are. The local service reads each client's as that client would.
// The zero value is this process.
type Process struct {
	Dir string
	Env []string
}

// Getenv is os.Getenv in that process.
func (p Process) Getenv(name string) string {
	if p.Env == nil {
		return os.Getenv(name)
	}
	for _, entry := range slices.Backward(p.Env) {
		if key, value, _ := strings.Cut(entry, "="); key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Getwd is os.Getwd in that process.
func (p Process) Getwd() (string, error) {
	if p.Dir == "" {
		return os.Getwd()
	}
	return p.Dir, nil
}

// Abs completes a path, which may start with ~/. An empty one stays empty.
func (p Process) Abs(path string) string {
	if path == "" {
		return ""
	}
	work, _ := p.Getwd()
	return files.AbsoluteIn(work, path)
}

// Home is the data folder.
func (p Process) Home() (string, error) {
	if home := p.Getenv("OPENCHROME_HOME"); home != "" {
		return p.Abs(home), nil
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w; set OPENCHROME_HOME", err)
	}
	return filepath.Join(user, ".openchrome"), nil
}

// HasDisplay reports whether a browser started from that process could show a window.
func (p Process) HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || p.Getenv("DISPLAY") != "" || p.Getenv("WAYLAND_DISPLAY") != ""
}

// completePaths lets the settings be used from any working folder.
func (s *Settings) completePaths() {
	paths := []*string{
		&s.StorageDir, &s.StorageState, &s.UploadTempDir, &s.SecretsFile,
		&s.DownloadDir, &s.AuditLogFile, &s.TLSCert, &s.TLSKey, &s.APIKeysPath,
	}
	if s.Device == "" { // another machine's paths are its own
		paths = append(paths, &s.UserDataDir)
		if strings.ContainsAny(s.ChromeBinary, `/\`) { // a bare name is looked for on PATH
			paths = append(paths, &s.ChromeBinary)
		}
	}
	for _, list := range [][]string{s.Roots, s.Extensions, s.certificates, s.scriptFiles} {
		for i := range list {
			paths = append(paths, &list[i])
		}
	}
	for _, path := range paths {
		*path = s.Process.Abs(*path)
	}
}
