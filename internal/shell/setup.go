package shell

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/openchrome/openchrome/internal/config"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/setup"
)

// Setup does the work of the command of that name.
type Setup struct {
	Clients  []setup.Client
	Server   setup.Server
	Settings *config.Settings
	// Way is the zero one unless the command line has chosen.
	Way                       Way
	DryRun, Remove, InProject bool
}

// Run goes on to the other clients when one fails.
func (s Setup) Run() error {
	if !s.Remove {
		program, err := setup.ThisProgram(s.Settings.Home)
		if err == nil && !s.DryRun {
			err = program.Keep()
		}
		if err != nil {
			return err
		}
		// A project's file is shared with people whose paths differ.
		if s.Server.Program = program.Path; s.InProject && program.OnPath {
			s.Server.Program = "openchrome"
		}
	}
	first := !s.Remove && !s.DryRun && s.Server.Flags == nil && !slices.ContainsFunc(s.Clients, func(c setup.Client) bool { return c.Flags() != nil })
	if first && s.Way.Name == "" {
		s.Way = OfferWays()
	}
	var problems []error
	for _, client := range s.Clients {
		if err := s.one(client); err != nil {
			problems = append(problems, fmt.Errorf("%s was left as it is: %s", client.Name, Printable(err.Error())))
		}
	}
	if len(problems) < len(s.Clients) && !s.DryRun && !s.Remove && (first || s.Way.Name != "") {
		problems = append(problems, s.Way.Finish(s.Settings))
	}
	return errors.Join(problems...)
}

func (s Setup) one(client setup.Client) error {
	if !s.Remove {
		if s.Way.Name != "" {
			s.Server.Flags = s.Way.among(client, s.Server.Flags)
		}
		change, err := client.Add(s.Server)
		if err != nil {
			return err
		}
		return s.apply(change)
	}
	changes, err := client.Remove()
	if err == nil && len(changes) == 0 {
		say("%s: there is no entry in %s", client.Name, client.File())
	}
	for _, change := range changes {
		err = errors.Join(err, s.apply(change))
	}
	return err
}

func (s Setup) apply(c *setup.Change) (err error) {
	done, would := "updated in", "update its entry in"
	if c.Before == nil {
		done, would = "added to", "add an entry to"
	} else if c.After == nil {
		done, would = "removed from", "remove its entry from"
	}
	var backup string
	switch {
	case !c.Needed():
		say("%s: already set up in %s", c.Client.Name, c.Path)
	case s.DryRun:
		say("%s: would %s %s", c.Client.Name, would, c.Path)
	default:
		if backup, err = c.Apply(s.Settings.Home); err != nil {
			return err
		}
		say("%s: %s %s; restart it to take this up", c.Client.Name, done, c.Path)
	}
	if c.Needed() && c.Before != nil && len(c.Before.Command) > 0 {
		say("  was:    %s", commandLine(c.Before.Command))
	}
	if c.After != nil {
		say("  starts: %s", commandLine(c.After.Command))
		if c.After.Disabled {
			say("  The entry is switched off, and stays so until you switch it on in %s.", c.Client.Name)
		}
	}
	if backup != "" {
		say("  backup: %s", backup)
	}
	return nil
}

// commandLine leaves out what may be a secret.
func commandLine(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = files.Quoted(word)
		for _, flag := range []string{"--auth-token", "--endpoint", "--endpoint-header"} {
			if i > 0 && words[i-1] == flag || strings.HasPrefix(word, flag+"=") {
				quoted[i] = "…"
			}
		}
	}
	return strings.Join(quoted, " ")
}

func say(format string, args ...any) {
	fmt.Fprintln(os.Stdout, Printable(fmt.Sprintf(format, args...)))
}
