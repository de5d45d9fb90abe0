package connections

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/openchrome/openchrome/test/harness"
)

func named(processes []Process, name string) []Process {
	return slices.DeleteFunc(processes, func(p Process) bool {
		got, _ := p.Name()
		return got != name
	})
}

func TestSSH(t *testing.T) {
	place, site := NewPlace(t, Shell), NewSite(t)
	d := newDevice(t, place)
	s := place.Serve(t, append(d.flags, "--server-mode", "--chrome-binary", Shell.Path(t))...)
	conform(t, "SSH", site, s)
	if clients := named(s.Children(), "ssh"); len(clients) != 1 {
		t.Errorf("there are %d connections", len(clients))
	}
	s.Stop(t)
	Eventually(t, "nothing is left on the device", func() bool {
		profiles, _ := filepath.Glob(filepath.Join(d.home, "tmp.*"))
		return len(Descendants(d.pid)) == 0 && len(profiles) == 0
	})
}

func TestDeviceReconnects(t *testing.T) {
	place, site := NewPlace(t, Shell), NewSite(t)
	d := newDevice(t, place)
	site.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "auth", Value: "ann", MaxAge: 3600})
		WriteHTML(w, "cookies: "+r.Header.Get("Cookie"))
	})
	place.Env = append(place.Env, "CHROME_PATH=")
	task := strings.Fields(run(t, place, append([]string{"start", "--url", site.URL("a", "/account")}, d.flags...)...))[0]
	run(t, place, "navigate", "reload", "--task", task)

	// As after a change of network, the far end does not hear that the connection is over, and its browser keeps the profile.
	first := OfKind(Descendants(d.pid), "browser")
	far := slices.DeleteFunc(Descendants(d.pid), func(p Process) bool { name, _ := p.Name(); return !strings.HasPrefix(name, "sshd") })
	for _, p := range far {
		_ = p.Suspend()
	}
	service, _ := place.Service()
	KillAll(t, named(Descendants(int(service.Pid)), "ssh")...)
	if page := run(t, place, "text", "--task", task); !strings.Contains(page, "auth=ann") || len(first) == 0 || slices.ContainsFunc(first, Process.Alive) {
		t.Errorf("after the drop the page is %s, and the browsers before it were %v", page, first)
	}
	if _, err := os.Stat(filepath.Join(d.home, ".openchrome", "profile", "Default")); err != nil {
		t.Error(err)
	}
	run(t, place, "stop")

	refused(t, place, "no browser is installed there", append([]string{"start", "--chrome-binary", "/no/such"}, d.flags...)...)
	refused(t, place, "works with no prompt", append([]string{"start", "--ssh-arg", "-oPubkeyAuthentication=no"}, d.flags...)...)
	refused(t, place, "must be a host", "start", "--device=-oProxyCommand=x")
}
