package routine

import (
	"cmp"

	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/registry"
)

// Listed is a routine in a list. One that cannot run has a Problem.
type Listed struct {
	Name       string      `json:"name"`
	Intent     string      `json:"intent,omitempty"`
	Parameters []Parameter `json:"parameters,omitempty"`
	Repairs    []Repair    `json:"repairs,omitempty"`
	Problem    string      `json:"problem,omitempty"`
}

// List is in the order of their names.
func (s Shelf) List(tools *registry.Registry) (list []Listed) {
	for _, name := range s.Names() {
		if r, err := s.Load(name, tools); err != nil {
			list = append(list, Listed{Name: name, Problem: fault.From(err).Message})
		} else {
			list = append(list, Listed{Name: name, Intent: r.Intent, Parameters: r.Parameters, Repairs: s.Offered(name)})
		}
	}
	return list
}

// Do is an action as tools and commands name it. with is the text to save, or the new name. Only show and export return any text.
func (s Shelf) Do(action, name, with string, replace bool, tools *registry.Registry) (string, error) {
	switch action {
	case "save":
		return "", s.Save(name, with, replace, tools)
	case "rename":
		return "", s.Rename(name, with)
	case "delete":
		return "", s.Delete(name)
	case "accept":
		return "", s.Accept(name, tools)
	case "decline":
		_, err := s.Path(name)
		return "", cmp.Or(err, s.Decline(name))
	case "export":
		r, err := s.Load(name, tools)
		if err != nil {
			return "", err
		}
		return r.Playwright()
	}
	return s.Text(name)
}
