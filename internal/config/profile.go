package config

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/openchrome/openchrome/internal/brands"
	"github.com/openchrome/openchrome/internal/files"
)

// DefaultProfile is the lasting profile of those who name none.
const DefaultProfile = "default"

func (s *Settings) throwaway() bool {
	return s.UserDataDir == "" && s.Profile == "" && (s.ServerMode || s.Isolated)
}

// ProfileDir is the folder of the lasting profile that a launch on this machine would use, or "" for a throwaway one.
func (s *Settings) ProfileDir() string {
	if s.throwaway() {
		return ""
	}
	return cmp.Or(s.UserDataDir, filepath.Join(s.Home, s.ownFolder()))
}

// DeviceProfileDir is ProfileDir on another machine, where a relative path starts from the home folder.
func (s *Settings) DeviceProfileDir() string {
	if s.throwaway() {
		return ""
	}
	return cmp.Or(s.UserDataDir, ".openchrome/"+s.ownFolder())
}

// ownFolder keeps makes of browser apart, as one cannot read another's cookies and may delete them.
func (s *Settings) ownFolder() string {
	switch {
	case s.Profile != "" && s.Profile != DefaultProfile:
		return profilesFolder + "/" + s.Profile
	case s.Firefox():
		return "profile-" + brands.Firefox
	case s.Browser != "":
		return "profile-" + s.Browser
	}
	return "profile"
}

// BrowserKey is the same for all who must share one browser, and "" for a browser that is its client's alone.
func (s *Settings) BrowserKey() string {
	switch way := s.Connection(); {
	case way == "attach":
		return way
	case way == "device" && s.throwaway(), way == "" && s.throwaway():
		return ""
	case way == "device":
		return fmt.Sprint(way, " ", s.Device, " ", s.DeviceProfileDir())
	case way == "extension":
		return fmt.Sprint(way, " ", s.ExtensionPort)
	case way != "":
		return fmt.Sprint(way, " ", s.Device, " ", s.Port, " ", s.Endpoint)
	}
	return files.Resolve(s.ProfileDir())
}

// ProfileName is the profile as a person would name it.
func (s *Settings) ProfileName() string {
	switch {
	case s.Profile != "":
		return s.Profile
	case s.Connection() != "":
		return s.Place()
	case s.throwaway():
		return "throwaway"
	case s.UserDataDir == "" && s.Browser != "":
		return s.Browser
	}
	return cmp.Or(s.UserDataDir, DefaultProfile)
}

// Place says where the browser is, or its profile. It leaves out the part of an endpoint that may hold a key.
func (s *Settings) Place() string {
	switch way := s.Connection(); way {
	case "":
		return s.ProfileDir()
	case "port":
		return strings.TrimSpace(fmt.Sprint(s.Device, " port ", s.Port))
	case "device":
		return "device " + s.Device
	case "endpoint":
		u, _ := url.Parse(s.Endpoint)
		return u.Scheme + "://" + u.Host
	default:
		return way
	}
}

// Windowless is true when no person can see the browser.
func (s *Settings) Windowless() bool {
	if s.Connection() != "" {
		return !s.Personal()
	}
	return s.LaunchesHeadless()
}

// LaunchesHeadless is true when a browser that is launched here shows no window.
func (s *Settings) LaunchesHeadless() bool {
	return s.Headless || s.ServerMode || !s.Process.HasDisplay()
}

// profileName is a name as its folder has it. Some file systems ignore case, and one folder must not go by two names.
func profileName(typed string) (string, error) {
	name := strings.ToLower(typed)
	if !regexp.MustCompile(`^[\pL\pN][\pL\pN_-]{0,63}$`).MatchString(name) {
		return "", fmt.Errorf("profile is %q, and must be a name of letters, digits, - and _; a path belongs in user-data-dir", typed)
	}
	return name, nil
}

func (l *Loader) checkProfile() (err error) {
	s := l.settings
	if s.Profile == "" {
		return nil
	}
	if s.Profile, err = profileName(s.Profile); err == nil && (s.UserDataDir != "" && !l.saved["user-data-dir"] || s.Isolated) {
		return errors.New("profile cannot go with user-data-dir or isolated, which also say which profile to use")
	}
	return err
}
