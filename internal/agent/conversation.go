// Package agent is the built-in agent: a model that works a task through the registry, as any other client would.
package agent

import (
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/openchrome/openchrome/internal/events"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/files"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/recording"
)

// Status is where a conversation stands. Any but Running can be continued.
type Status string

// The statuses. Done means that the model has answered, and not that it is right.
const (
	Running Status = "running"
	Done    Status = "done"
	Waiting Status = "waiting"
	Stopped Status = "stopped"
	Failed  Status = "failed"
)

// Summary is a conversation without its messages.
type Summary struct {
	ID      string    `json:"id"`
	Task    string    `json:"task"`
	Started time.Time `json:"started"`
	Status  Status    `json:"status"`
	// Answer is the model's last word, or else why it has none.
	Answer string    `json:"answer"`
	Model  string    `json:"model"`
	Usage  llm.Usage `json:"usage"`
	// Folder is where its files go.
	Folder string `json:"folder"`
	// Session and Tab are where it last worked, and may have closed.
	Session string `json:"session,omitempty"`
	Tab     string `json:"tab,omitempty"`
	// Recordings have what it did, one for each time that it was set going.
	Recordings []string `json:"recordings,omitempty"`
}

// Conversation is as it is stored.
type Conversation struct {
	Version int `json:"version"`
	Summary
	// Endpoint is the base URL of a Model that is no alias.
	Endpoint string  `json:"endpoint,omitempty"`
	Messages []Entry `json:"messages"`
}

// Entry is a message, with what only the newest few show the model.
type Entry struct {
	llm.Message
	View   string `json:"view,omitempty"`
	Failed bool   `json:"failed,omitzero"`
	// Ours marks a User message that the person did not write.
	Ours bool `json:"ours,omitzero"`
}

const version, conversationFile = 1, "conversation.json"

// Shelf is the conversations of a data folder.
type Shelf struct {
	files.Cabinet
	home string
}

// In returns the shelf of that data folder.
func In(home string) Shelf {
	return Shelf{files.Cabinet{Dir: filepath.Join(home, "conversations"), Noun: "conversation"}, home}
}

// lock is held by whichever process is running the conversation.
func (s Shelf) lock(id string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(s.Dir, id, "lock"))
	if free, err := lock.TryLock(); err != nil || free {
		return lock, err
	}
	return nil, fault.New(fault.NotActionable, "the conversation is running").Then("wait for it, or stop it")
}

// Load reads a conversation, as far as it has got.
func (s Shelf) Load(id string) (c Conversation, err error) {
	if c, err = s.read(id); err != nil || c.Status != Running {
		return c, err
	}
	if lock, err := s.lock(id); err == nil {
		defer lock.Close()
		if c, err = s.read(id); err == nil && c.Status == Running {
			c.Status, c.Answer = Stopped, "The process that ran it ended."
		}
	}
	return c, nil
}

func (s Shelf) read(id string) (c Conversation, err error) {
	folder, err := s.Folder(id)
	if err == nil {
		err = files.LoadJSON(filepath.Join(folder, conversationFile), version, &c)
	}
	c.Folder = filepath.Join(folder, "files")
	return c, err
}

// List is newest first, and leaves out those that cannot be read.
func (s Shelf) List(most int) []Summary {
	list, ids := []Summary{}, s.IDs()
	for _, id := range ids[:min(len(ids), most)] {
		if c, err := s.Load(id); err == nil {
			list = append(list, c.Summary)
		}
	}
	return list
}

func (s Shelf) save(c *Conversation) error {
	return files.SaveJSON(filepath.Join(s.Dir, c.ID, conversationFile), c)
}

// News is the data of a conversation's event. It has one of its fields.
type News struct {
	// Draft is the text that the model has written so far.
	Draft   string `json:"draft,omitempty"`
	Message *Entry `json:"message,omitzero"`
	Status  Status `json:"status,omitempty"`
}

func (s Shelf) tell(id string, news News) {
	events.Publish(s.home, events.Event{Topic: "conversations", ID: id, Data: news})
}

// Delete removes a conversation that is not running, with its files and recordings.
func (s Shelf) Delete(id string) error {
	c, err := s.Load(id)
	if err != nil {
		return err
	}
	lock, err := s.lock(id)
	if err != nil {
		return err
	}
	_ = lock.Close()
	s.unpark(id).leave()
	for _, made := range c.Recordings {
		_ = recording.In(s.home).Remove(made) // the person may have done so
	}
	defer s.tell(id, News{})
	return s.Remove(id)
}
