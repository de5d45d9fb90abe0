package setup

import (
	"fmt"
	"slices"
	"strings"
)

// Server says how a client is to start OpenChrome.
type Server struct {
	Program string
	// Flags are for serve. With nil, an entry keeps those that it has.
	Flags []string
	// Check refuses flags that serve would refuse.
	Check func(flags []string) error
}

// Add plans the change that makes the client start the server.
func (c Client) Add(server Server) (*Change, error) {
	return c.plan(c.File(), func(d *document) error {
		for _, key := range []string{"url", "serverUrl"} {
			if _, remote := d.entry()[key]; remote {
				return fmt.Errorf("its %s entry is for a server at an address; to start one here in its place, run setup with --remove first", serverName)
			}
		}
		flags := server.Flags
		if old := serveFlags(commandOf(d.entry())); flags == nil && old != nil {
			flags = old
			if err := server.Check(flags); err != nil {
				return fmt.Errorf("serve would refuse the flags of its %s entry (%w); give the flags that you want after --", serverName, err)
			}
		}
		for _, f := range c.fields(server.Program, flags, d.entry()) {
			if err := d.set(f); err != nil {
				return err
			}
		}
		return nil
	})
}

// Flags are those that the client gives serve, and nil if it has no such entry.
func (c Client) Flags() []string {
	change, err := c.plan(c.File(), func(*document) error { return nil })
	if err != nil || change.Before == nil {
		return nil
	}
	return serveFlags(change.Before.Command)
}

func serveFlags(command []string) []string {
	if at := slices.Index(command, "serve"); at >= 0 {
		return command[at+1:]
	}
	return nil
}

// Remove plans the changes that take the server out of every file that the client may read.
func (c Client) Remove() (changes []*Change, err error) {
	for _, path := range c.filesIn(c.folders...) {
		change, err := c.plan(path, (*document).remove)
		if err != nil {
			return nil, err
		} else if change.Needed() {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// Entry is what a client has been told of OpenChrome.
type Entry struct {
	// Command is empty for a server that the client reaches at an address.
	Command  []string
	Disabled bool
}

func entryOf(fields table) *Entry {
	if fields == nil {
		return nil
	}
	return &Entry{Command: commandOf(fields), Disabled: fields["enabled"] == false || fields["disabled"] == true}
}

func commandOf(entry table) (words []string) {
	for _, key := range []string{"command", "args"} {
		switch value := entry[key].(type) {
		case string:
			words = append(words, value)
		case []any:
			for _, word := range value {
				words = append(words, fmt.Sprint(word))
			}
		}
	}
	return words
}

func (c Client) fields(program string, flags []string, old table) (fields []field) {
	words := []any{program, "serve"}
	if !slices.ContainsFunc(flags, func(flag string) bool { return flag == "--all-tools" || strings.HasPrefix(flag+"=", "--tools=") }) {
		words = append(words, "--tools", "core")
	}
	for _, flag := range flags {
		words = append(words, flag)
	}
	if c.kind != "" {
		fields = append(fields, field{"type", c.kind})
	}
	if c.joined {
		fields = append(fields, field{"command", words})
	} else {
		fields = append(fields, field{"command", program}, field{"args", words[1:]})
	}
	for _, extra := range c.extras {
		if _, found := old[extra.name]; !found {
			fields = append(fields, extra)
		}
	}
	return fields
}
