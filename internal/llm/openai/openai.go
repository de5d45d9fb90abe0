// Package openai asks any endpoint that speaks OpenAI's chat completions. Importing it sets llm.Complete.
package openai

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/openchrome/openchrome/cdp/page"
	"github.com/openchrome/openchrome/internal/fault"
	"github.com/openchrome/openchrome/internal/llm"
	"github.com/openchrome/openchrome/internal/registry"
)

func init() { llm.Complete = complete }

const (
	// The library tries again after 408, 409, 429 and 5xx, as late as Retry-After says. A stream that breaks off is left to us.
	retries, streamTries = 4, 3
	longestSilence       = 3 * time.Minute
)

var errCut = errors.New("the answer broke off")

func complete(ctx context.Context, m llm.Model, r llm.Request) (answer llm.Answer, err error) {
	// A whole client would add the keys that it finds in this process's variables.
	options := []option.RequestOption{option.WithBaseURL(m.BaseURL), option.WithMaxRetries(retries)}
	if m.Key != "" {
		options = append(options, option.WithAPIKey(m.Key))
	}
	service, params := sdk.NewChatCompletionService(options...), parameters(m, r)
	var spent llm.Usage
	for range streamTries {
		answer, err = stream(ctx, &service, params, r.Draft)
		if spent.Add(answer.Usage); !errors.Is(err, errCut) || ctx.Err() != nil {
			break
		}
	}
	if answer.Usage = spent; ctx.Err() != nil {
		return answer, context.Cause(ctx)
	} else if err != nil {
		return answer, explained(m, err)
	}
	answer.Usage.Turns = 1
	return answer, nil
}

func stream(ctx context.Context, service *sdk.ChatCompletionService, params sdk.ChatCompletionNewParams, draft func(string)) (answer llm.Answer, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(longestSilence, cancel)
	defer silence.Stop()
	chunks := service.NewStreaming(ctx, params)
	defer chunks.Close()
	if chunks.Err() != nil {
		return answer, chunks.Err()
	}
	var whole sdk.ChatCompletionAccumulator
	for chunks.Next() {
		silence.Reset(longestSilence)
		chunk := chunks.Current()
		// Some endpoints give each chunk an id of its own, or running totals, where the accumulator would refuse or add them.
		if chunk.ID = ""; chunk.Usage.PromptTokens > 0 {
			answer.Usage = llm.Usage{InputTokens: int(chunk.Usage.PromptTokens), OutputTokens: int(chunk.Usage.CompletionTokens)}
		}
		if !whole.AddChunk(chunk) {
			return answer, errors.New("the answer is malformed or too large")
		} else if len(chunk.Choices) == 0 {
			continue
		}
		answer.Finish = cmp.Or(chunk.Choices[0].FinishReason, answer.Finish)
		if draft != nil && chunk.Choices[0].Delta.Content != "" {
			draft(whole.Choices[0].Message.Content)
		}
	}
	if len(whole.Choices) > 0 {
		said := whole.Choices[0].Message
		answer.Role, answer.Text = llm.Assistant, cmp.Or(said.Content, said.Refusal)
		for _, call := range said.ToolCalls {
			answer.Calls = append(answer.Calls, llm.Call{ID: call.ID, Name: call.Function.Name, Args: call.Function.Arguments})
		}
	}
	if answer.Usage.InputTokens == 0 {
		answer.Usage = estimate(params, answer.Message)
	}
	// With no finish_reason, a call's arguments may be only their start.
	if answer.Finish == "" {
		return answer, errors.Join(errCut, chunks.Err())
	}
	return answer, nil
}

func estimate(params sdk.ChatCompletionNewParams, said llm.Message) llm.Usage {
	const pictureTokens = 1000
	u := llm.Usage{InputTokens: page.EstimateTokens(string(registry.JSON(params.Tools))), OutputTokens: page.EstimateTokens(string(registry.JSON(said))), Estimated: true}
	for _, message := range params.Messages {
		if message.OfUser != nil && message.OfUser.Content.OfArrayOfContentParts != nil {
			u.InputTokens += pictureTokens
		} else {
			u.InputTokens += page.EstimateTokens(string(registry.JSON(message)))
		}
	}
	return u
}

func parameters(m llm.Model, r llm.Request) sdk.ChatCompletionNewParams {
	params := sdk.ChatCompletionNewParams{Model: m.Name, StreamOptions: sdk.ChatCompletionStreamOptionsParam{IncludeUsage: sdk.Bool(true)}}
	for _, tool := range r.Tools {
		function := sdk.FunctionDefinitionParam{Name: tool.Name, Description: sdk.String(tool.Description)}
		_ = registry.Unmarshal(tool.Schema, &function.Parameters)
		params.Tools = append(params.Tools, sdk.ChatCompletionFunctionTool(function))
	}
	for _, message := range r.Messages {
		params.Messages = append(params.Messages, wireForm(message))
	}
	return params
}

func wireForm(m llm.Message) sdk.ChatCompletionMessageParamUnion {
	switch {
	case m.Role == llm.System:
		return sdk.SystemMessage(m.Text)
	case m.Role == llm.Tool:
		return sdk.ToolMessage(m.Text, m.CallID)
	case m.Image != "":
		return sdk.UserMessage([]sdk.ChatCompletionContentPartUnionParam{
			sdk.TextContentPart(m.Text), sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: m.Image}),
		})
	case m.Role == llm.User:
		return sdk.UserMessage(m.Text)
	}
	said := &sdk.ChatCompletionAssistantMessageParam{}
	if m.Text != "" || m.Calls == nil {
		said.Content.OfString = sdk.String(m.Text)
	}
	for _, call := range m.Calls {
		said.ToolCalls = append(said.ToolCalls, sdk.ChatCompletionMessageToolCallUnionParam{OfFunction: &sdk.ChatCompletionMessageFunctionToolCallParam{
			ID: call.ID, Function: sdk.ChatCompletionMessageFunctionToolCallFunctionParam{Name: call.Name, Arguments: call.Args},
		}})
	}
	return sdk.ChatCompletionMessageParamUnion{OfAssistant: said}
}

// explained takes the key out, as some endpoints repeat one that they refuse.
func explained(m llm.Model, err error) error {
	why, next := strings.ReplaceAll(err.Error(), "\n", ": "), "check the base URL, and try again"
	if refusal, answered := errors.AsType[*sdk.Error](err); answered {
		why = strings.TrimSuffix(refusal.Response.Status+": "+refusal.Message, ": ")
		switch refusal.StatusCode {
		case http.StatusUnauthorized, http.StatusForbidden:
			next = "check the key"
		case http.StatusNotFound:
			next = "check the base URL and the model's name"
		default:
			next = ""
		}
	}
	if m.Key != "" {
		why = strings.ReplaceAll(why, m.Key, "***")
	}
	return fault.New(fault.ModelFailed, "the model %s did not answer: %.500s", m.Name, why).Then("%s", next)
}
