#include "ui/keyboard.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <termkey.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/format.h"

#define ESCAPE_WAIT_S 0.05
#define PASTE_WAIT_S 3.0
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

enum { ESCAPE = 0x1b, EIGHT_BIT_CSI = 0x9b, MOST_SEMICOLONS = 8, LONGEST_PASTE = 4096 };

/* Where the bytes that were read so far have left off. */
typedef struct {
    unsigned char previous;
    int continuations; /* that a UTF-8 character still lacks */
    int coordinates;   /* raw bytes that an old-style mouse report still lacks */
    bool is_in_sequence;
    bool is_mouse;
    bool is_foreign;
    int semicolons;
} Position;

struct Keyboard {
    TermKey *decoder;
    Position position;
    Buffer unread;
    size_t next;    /* in that */
    size_t matched; /* how much of a paste's next bracket has come */
    bool is_pasting;
    bool has_line; /* the paste's first line is whole */
    Buffer pasted;
    double deadline;
    Key held_back; /* the second half of what looked like an Alt key */
};

/* With terminfo's idea of a mouse report, libtermkey misreads a click and types stray digits. */
static const char *hide_mouse_key(const char *name, const char *value, void *context)
{
    (void)context;
    return strcmp(name, "key_mouse") == 0 ? NULL : value;
}

Keyboard *keyboard_new(const char *terminal_type)
{
    TermKey *decoder =
        termkey_new_abstract(terminal_type, TERMKEY_FLAG_UTF8 | TERMKEY_FLAG_NOSTART);
    if (!decoder)
        return NULL;
    termkey_hook_terminfo_getstr(decoder, hide_mouse_key, NULL);
    termkey_start(decoder);
    Keyboard *keyboard = allocate(1, sizeof *keyboard);
    *keyboard = (Keyboard){.decoder = decoder, .deadline = INFINITY};
    return keyboard;
}

void keyboard_free(Keyboard *keyboard)
{
    termkey_destroy(keyboard->decoder);
    buffer_free(&keyboard->unread);
    buffer_free(&keyboard->pasted);
    free(keyboard);
}

/*
 * libtermkey 0.22 leaves its arrays on a control sequence with a marker or with many numbers. No
 * key sends one, but a paste without brackets can, so it is turned into a plain sequence that names
 * no key.
 */
static unsigned char defuse(Position *at, unsigned char byte)
{
    if (at->coordinates > 0) {
        at->coordinates--;
        return byte;
    }
    if (!at->is_in_sequence) {
        bool continues = at->continuations > 0 && (byte & 0xc0) == 0x80;
        int announced = byte < 0xf8 ? (byte >= 0xc0) + (byte >= 0xe0) + (byte >= 0xf0) : 0;
        *at = (Position){
            .previous = byte,
            .continuations = continues ? at->continuations - 1 : announced,
            .is_in_sequence =
                (at->previous == ESCAPE && byte == '[') || (byte == EIGHT_BIT_CSI && !continues),
        };
        return byte;
    }
    if (byte >= '@' && byte < 0x80) {
        byte = at->is_foreign || (at->is_mouse && toupper(byte) != 'M') ? 'z' : byte;
        *at = (Position){.coordinates = byte == 'M' && !at->is_mouse && at->semicolons < 2 ? 3 : 0};
        return byte;
    }
    at->is_mouse |= byte == '<';
    at->semicolons += byte == ';';
    at->is_foreign |=
        at->semicolons > MOST_SEMICOLONS || !(isdigit(byte) || byte == ';' || byte == '<');
    return at->is_foreign ? '0' : byte;
}

bool keyboard_read(Keyboard *keyboard, int descriptor)
{
    char bytes[4096];
    ssize_t size = read(descriptor, bytes, sizeof bytes);
    if (size > 0)
        buffer_append(&keyboard->unread, bytes, (size_t)size);
    return size > 0 || (size < 0 && (errno == EINTR || errno == EAGAIN));
}

static const char *symbol_name(const TermKeyKey *key)
{
    static const char *const names[TERMKEY_N_SYMS] = {
        [TERMKEY_SYM_BACKSPACE] = "Backspace",
        [TERMKEY_SYM_DEL] = "Backspace",
        [TERMKEY_SYM_TAB] = "Tab",
        [TERMKEY_SYM_ENTER] = "Enter",
        [TERMKEY_SYM_KPENTER] = "Enter",
        [TERMKEY_SYM_ESCAPE] = "Esc",
        [TERMKEY_SYM_UP] = "Up",
        [TERMKEY_SYM_DOWN] = "Down",
        [TERMKEY_SYM_LEFT] = "Left",
        [TERMKEY_SYM_RIGHT] = "Right",
        [TERMKEY_SYM_PAGEUP] = "PgUp",
        [TERMKEY_SYM_PAGEDOWN] = "PgDn",
        [TERMKEY_SYM_HOME] = "Home",
        [TERMKEY_SYM_FIND] = "Home",
        [TERMKEY_SYM_END] = "End",
        [TERMKEY_SYM_SELECT] = "End",
    };
    if (key->code.sym == TERMKEY_SYM_TAB && key->modifiers & TERMKEY_KEYMOD_SHIFT)
        return "Shift-Tab";
    bool is_named = key->code.sym > 0 && key->code.sym < TERMKEY_N_SYMS && names[key->code.sym];
    return is_named ? names[key->code.sym] : "";
}

static Key name_character(const TermKeyKey *key)
{
    long code = key->code.codepoint;
    Label text = label_printf("%s", key->utf8);
    if (!(key->modifiers & TERMKEY_KEYMOD_CTRL))
        return (Key){.name = code == ' ' ? (Label){"Space"} : text, .text = text};
    if (code == 'h' || code == 'j')
        return (Key){.name = code == 'h' ? (Label){"Backspace"} : (Label){"Enter"}};
    return (Key){.name =
                     label_printf("Ctrl-%c", code > 0 && code < 0x80 ? toupper((int)code) : '?')};
}

static Key name_mouse(const Keyboard *keyboard, const TermKeyKey *key)
{
    static const char *const buttons[] = {"", "Click", "", "", "WheelUp", "WheelDown"};
    TermKeyMouseEvent event = TERMKEY_MOUSE_UNKNOWN;
    int button = 0;
    int line = 0;
    int column = 0;
    termkey_interpret_mouse(keyboard->decoder, key, &event, &button, &line, &column);
    bool is_known = event == TERMKEY_MOUSE_PRESS && (size_t)button < COUNT_OF(buttons);
    return (Key){
        .name = label_printf("%s", buttons[is_known ? button : 0]), .x = column - 1, .y = line - 1};
}

static Key name_key(const Keyboard *keyboard, const TermKeyKey *key)
{
    switch (key->type) {
    case TERMKEY_TYPE_UNICODE:
        return name_character(key);
    case TERMKEY_TYPE_KEYSYM:
        return (Key){.name = label_printf("%s", symbol_name(key))};
    case TERMKEY_TYPE_FUNCTION:
        return (Key){.name = label_printf("F%d", key->code.number)};
    case TERMKEY_TYPE_MOUSE:
        return name_mouse(keyboard, key);
    default:
        return (Key){0};
    }
}

static bool ends_bracket(Keyboard *keyboard, char byte)
{
    const char *bracket = keyboard->is_pasting ? PASTE_END : PASTE_START;
    keyboard->matched = byte == bracket[keyboard->matched] ? keyboard->matched + 1 : byte == ESCAPE;
    if (bracket[keyboard->matched])
        return false;
    keyboard->matched = 0;
    return true;
}

static void keep_pasted(Keyboard *keyboard, char byte)
{
    if ((unsigned char)byte < ' ')
        keyboard->has_line |= keyboard->pasted.size > 0 || byte == ESCAPE;
    else if (!keyboard->has_line && keyboard->pasted.size < LONGEST_PASTE)
        buffer_append(&keyboard->pasted, &byte, 1);
}

/* No byte of a paste reaches the decoder, so none can act as a key. Returns true at its end. */
static bool take_byte(Keyboard *keyboard)
{
    char byte = keyboard->unread.bytes[keyboard->next++];
    bool is_bracket = ends_bracket(keyboard, byte);
    if (keyboard->is_pasting) {
        keep_pasted(keyboard, byte);
        keyboard->deadline = monotonic_seconds() + PASTE_WAIT_S;
        return is_bracket;
    }
    byte = (char)defuse(&keyboard->position, (unsigned char)byte);
    termkey_push_bytes(keyboard->decoder, &byte, 1);
    if (is_bracket) {
        /* What the decoder makes of the bracket is dropped. */
        for (TermKeyKey key; termkey_getkey_force(keyboard->decoder, &key) == TERMKEY_RES_KEY;)
            continue;
        buffer_truncate(&keyboard->pasted, 0);
        keyboard->is_pasting = true;
        keyboard->has_line = false;
        keyboard->deadline = monotonic_seconds() + PASTE_WAIT_S;
    }
    return false;
}

static bool end_paste(Keyboard *keyboard, Key *key)
{
    keyboard->is_pasting = false;
    keyboard->matched = 0;
    keyboard->deadline = INFINITY;
    *key = (Key){.name = {"Paste"}, .pasted = buffer_text(&keyboard->pasted)};
    return true;
}

static TermKeyResult wait_for_rest(Keyboard *keyboard, TermKeyKey *decoded)
{
    if (monotonic_seconds() < keyboard->deadline) {
        keyboard->deadline = MIN(keyboard->deadline, monotonic_seconds() + ESCAPE_WAIT_S);
        return TERMKEY_RES_AGAIN;
    }
    keyboard->position = (Position){0};
    return termkey_getkey_force(keyboard->decoder, decoded);
}

bool keyboard_next(Keyboard *keyboard, Key *key)
{
    if (*keyboard->held_back.name.text) {
        *key = keyboard->held_back;
        keyboard->held_back = (Key){0};
        return true;
    }
    TermKeyKey decoded;
    TermKeyResult result;
    while ((result = termkey_getkey(keyboard->decoder, &decoded)) != TERMKEY_RES_KEY &&
           keyboard->next < keyboard->unread.size)
        if (take_byte(keyboard))
            return end_paste(keyboard, key);
    if (keyboard->next == keyboard->unread.size)
        buffer_truncate(&keyboard->unread, keyboard->next = 0);
    if (keyboard->is_pasting)
        return monotonic_seconds() >= keyboard->deadline && end_paste(keyboard, key);
    if (result == TERMKEY_RES_AGAIN &&
        (result = wait_for_rest(keyboard, &decoded)) == TERMKEY_RES_AGAIN)
        return false;
    keyboard->deadline = INFINITY;
    if (result != TERMKEY_RES_KEY)
        return false;
    *key = name_key(keyboard, &decoded);
    /* No key here uses Alt, so this was Escape and a next key, bunched by a slow link. */
    if (decoded.type != TERMKEY_TYPE_MOUSE && *key->name.text &&
        decoded.modifiers & TERMKEY_KEYMOD_ALT) {
        keyboard->held_back = *key;
        *key = (Key){.name = {"Esc"}};
    }
    return true;
}

double keyboard_deadline(const Keyboard *keyboard)
{
    return keyboard->deadline;
}
