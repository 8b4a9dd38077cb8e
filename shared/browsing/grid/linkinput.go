package grid

import (
	"context"
	"fmt"
	"strings"
	"unicode"
)

// input counts a dialog, or the end of the page, as what the input set off.
func (f *Fast) input(ctx context.Context, commands ...Command) (goOn bool, err error) {
	err = f.send(ctx, nil, commands...)
	if code := CodeOf(err); code == DialogOpen || code == Unloaded {
		return false, nil
	}
	return err == nil, err
}

// Click moves the pointer to a point of the viewport, and presses a button that many times.
func (f *Fast) Click(ctx context.Context, x, y, button, times int) error {
	type event struct {
		Type    string  `json:"type"`
		X       int     `json:"x"`
		Y       int     `json:"y"`
		Button  string  `json:"button"`
		Buttons int     `json:"buttons"`
		Count   int     `json:"clickCount"`
		Force   float64 `json:"force"`
	}
	const method = "Input.dispatchMouseEvent"
	name, held := "left", 1
	if button == RightButton {
		name, held = "right", 2
	}
	commands := []Command{{Method: method, Params: event{Type: "mouseMoved", X: x, Y: y, Button: "none"}}}
	for count := 1; count <= times; count++ {
		commands = append(commands,
			Command{Method: method, Params: event{"mousePressed", x, y, name, held, count, 0.5}},
			Command{Method: method, Params: event{"mouseReleased", x, y, name, 0, count, 0}})
	}
	_, err := f.input(ctx, commands...)
	return err
}

// Insert puts text in place of the selection, with input events and no key events.
func (f *Fast) Insert(ctx context.Context, text string) error {
	_, err := f.input(ctx, Command{Method: "Input.insertText", Params: map[string]string{"text": text}})
	return err
}

// Type taps each key, and lets the page handle it before the next. Of WebDriver's own
// codes it knows Backspace, Enter and End.
func (f *Fast) Type(ctx context.Context, keys []rune) error {
	for _, key := range keys {
		down := eventOf(key)
		up := down
		up.Type, up.Text = "keyUp", ""
		if goOn, err := f.input(ctx, Command{Method: "Input.dispatchKeyEvent", Params: down}, Command{Method: "Input.dispatchKeyEvent", Params: up}); !goOn {
			return err
		}
	}
	return nil
}

type keyEvent struct {
	Type      string `json:"type"`
	Key       string `json:"key"`
	Code      string `json:"code"`
	KeyCode   int    `json:"windowsVirtualKeyCode"`
	Text      string `json:"text,omitempty"`
	Modifiers int    `json:"modifiers"`
}

// marks are the keys of a US keyboard that are no letter or digit: what each types
// without and with Shift, its code and its keyCode.
var marks = []struct {
	types, code string
	keyCode     int
}{
	{" ", "Space", 32}, {";:", "Semicolon", 186}, {"=+", "Equal", 187}, {",<", "Comma", 188}, {"-_", "Minus", 189}, {".>", "Period", 190},
	{"/?", "Slash", 191}, {"`~", "Backquote", 192}, {"[{", "BracketLeft", 219}, {`\|`, "Backslash", 220}, {"]}", "BracketRight", 221}, {`'"`, "Quote", 222},
}

func eventOf(key rune) keyEvent {
	const shift = 8
	switch key {
	case '\uE003':
		return keyEvent{Type: "rawKeyDown", Key: "Backspace", Code: "Backspace", KeyCode: 8}
	case '\uE010':
		return keyEvent{Type: "rawKeyDown", Key: "End", Code: "End", KeyCode: 35}
	case '\uE006', '\uE007':
		return keyEvent{Type: "keyDown", Key: "Enter", Code: "Enter", KeyCode: 13, Text: "\r"}
	}
	e := keyEvent{Type: "keyDown", Key: string(key), Text: string(key)}
	if upper := unicode.ToUpper(key); key < unicode.MaxASCII && unicode.IsLetter(key) {
		if e.Code, e.KeyCode = "Key"+string(upper), int(upper); key == upper {
			e.Modifiers = shift
		}
	}
	if at := strings.IndexRune("0123456789)!@#$%^&*(", key); at >= 0 {
		e.Code, e.KeyCode, e.Modifiers = fmt.Sprint("Digit", at%10), '0'+at%10, at/10*shift
	}
	for _, mark := range marks {
		if at := strings.IndexRune(mark.types, key); at >= 0 {
			e.Code, e.KeyCode, e.Modifiers = mark.code, mark.keyCode, at*shift
		}
	}
	return e
}
