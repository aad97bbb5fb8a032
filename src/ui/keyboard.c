#include "ui/keyboard.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <termkey.h>
#include <unistd.h>

#include "base/format.h"

#define ESCAPE_WAIT_S 0.05

enum { ESCAPE = 0x1b, EIGHT_BIT_CSI = 0x9b, MOST_SEMICOLONS = 8 };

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
    free(keyboard);
}

/*
 * libtermkey 0.22 leaves its arrays on a control sequence with a marker or with many numbers. No
 * key sends one, but a paste can, so it is turned into a plain sequence that names no key.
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
    /* libtermkey does not take back the room of the keys that it gave out until half is used. */
    char bytes[64];
    size_t room = MIN(sizeof bytes, termkey_get_buffer_remaining(keyboard->decoder));
    ssize_t size = read(descriptor, bytes, MAX(room, 1));
    for (ssize_t i = 0; i < size; i++)
        bytes[i] = (char)defuse(&keyboard->position, (unsigned char)bytes[i]);
    if (size > 0)
        termkey_push_bytes(keyboard->decoder, bytes, (size_t)size);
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

bool keyboard_next(Keyboard *keyboard, Key *key)
{
    if (*keyboard->held_back.name.text) {
        *key = keyboard->held_back;
        keyboard->held_back = (Key){0};
        return true;
    }
    TermKeyKey decoded;
    TermKeyResult result = termkey_getkey(keyboard->decoder, &decoded);
    if (result == TERMKEY_RES_AGAIN && monotonic_seconds() < keyboard->deadline) {
        keyboard->deadline = MIN(keyboard->deadline, monotonic_seconds() + ESCAPE_WAIT_S);
        return false;
    }
    if (result == TERMKEY_RES_AGAIN) {
        result = termkey_getkey_force(keyboard->decoder, &decoded);
        keyboard->position = (Position){0};
    }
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
