package shell

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/setup"
)

// Way is one of the ways to a signed-in browser that setup offers.
type Way struct {
	Name, offer string
	// Flag is what serve needs for it, if anything.
	Flag string
}

var ways = []Way{
	{"profile", "A browser of OpenChrome's own, in which you sign in once to each site", ""},
	{"attach", "Your running Chrome, which asks you before each connection", "--attach"},
	{"extension", "Your running Chrome, Edge, Brave or the like, through an extension", "--extension"},
}

// WayNamed takes a name, or a number of the offer.
func WayNamed(name string) (Way, error) {
	for i, way := range ways {
		if name = strings.TrimSpace(name); strings.EqualFold(name, way.Name) || name == strconv.Itoa(i+1) {
			return way, nil
		}
	}
	return Way{}, fmt.Errorf("%q is not one of profile, attach and extension", name)
}

// OfferWays asks a person at a terminal, and is otherwise the zero Way.
func OfferWays() Way {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return Way{}
	}
	say("Which browser are agents to work in?")
	for i, way := range ways {
		say("  %d. %s", i+1, way.offer)
	}
	for lines := bufio.NewScanner(os.Stdin); ; {
		if fmt.Print("Choose [1]: "); !lines.Scan() || strings.TrimSpace(lines.Text()) == "" {
			return ways[0]
		}
		if way, err := WayNamed(lines.Text()); err == nil {
			return way
		}
	}
}

// among puts the way's flag in place of any other way's, among the flags that were given or else those that the client has.
func (w Way) among(client setup.Client, given []string) []string {
	if given == nil {
		given = client.Flags()
	}
	flags := slices.DeleteFunc(append([]string{}, given...), func(flag string) bool {
		return slices.ContainsFunc(ways, func(other Way) bool { return other.Flag == flag })
	})
	return append(flags, strings.Fields(w.Flag)...)
}

// Finish says what is left for the person to do.
func (w Way) Finish(s *config.Settings) error {
	switch w.Name {
	case "profile":
		say("Sign in to a site with: openchrome login URL")
	case "attach":
		say("Open chrome://inspect/#remote-debugging in Chrome 144 or later, and switch it on. Press Allow when it asks.")
	case "extension":
		return UnpackExtension(s)
	default:
		say("Sign in to a site with `openchrome login URL`, or use your own browser with `openchrome setup --use attach` or `--use extension`.")
	}
	return nil
}
