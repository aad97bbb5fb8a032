#include "ledger/target_defaults.h"

#include <libpq-fe.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/format.h"
#include "base/text.h"

/* This leaves time for TCP to send a lost SYN twice more, after 1 s and 3 s. */
#define SHORTEST_CONNECT_TIMEOUT_S 4.0

/* Each member is a list between commas, or NULL. */
typedef struct {
    const char *host;
    const char *hostaddr;
    const char *port;
} Address;

/* libpq reads a service without connecting only if the environment names it. */
static Target read_defaults(const char *service)
{
    Target defaults = {0};
    const char *usual = arena_string(&defaults.arena, getenv("PGSERVICE"));
    if (service)
        setenv("PGSERVICE", service, 1);
    PQconninfoOption *options = PQconndefaults();
    if (usual)
        setenv("PGSERVICE", usual, 1);
    else
        unsetenv("PGSERVICE");
    for (const PQconninfoOption *option = options; option && option->keyword; option++)
        if (option->val && *option->val)
            target_put(&defaults, option->keyword, option->val);
    PQconninfoFree(options);
    return defaults;
}

static const char *either(const char *first, const char *second)
{
    return first ? first : second;
}

static Address address_from(const Target *target, const char *(*get)(const Target *, const char *))
{
    return (Address){get(target, "host"), get(target, "hostaddr"), get(target, "port")};
}

static Address filled_in(Address address, Address defaults)
{
    return (Address){either(address.host, defaults.host),
                     either(address.hostaddr, defaults.hostaddr),
                     either(address.port, defaults.port)};
}

static size_t count_items(const char *list)
{
    size_t count = 1;
    for (; list && *list; list++)
        count += *list == ',';
    return count;
}

static size_t count_servers(Address address)
{
    return MAX(count_items(address.host), count_items(address.hostaddr));
}

/* Past the end it gives the last item, as one port stands for every host. */
static const char *item_at(const char *list, size_t index, const char *if_empty, Arena *arena)
{
    list = either(list, "");
    for (; index > 0 && strchr(list, ','); index--)
        list = strchr(list, ',') + 1;
    int length = (int)strcspn(list, ",");
    return length ? arena_printf(arena, "%.*s", length, list) : if_empty;
}

/* Where a connection really goes: an address wins over a name. */
static const char *server_at(Address address, size_t index, Arena *arena)
{
    const char *host = item_at(address.host, index, "", arena);
    return arena_printf(arena, "%s:%s", item_at(address.hostaddr, index, host, arena),
                        item_at(address.port, index, "5432", arena));
}

static bool is_among(Address address, Address allowed, Arena *arena)
{
    for (size_t i = 0; i < count_servers(address); i++) {
        const char *server = server_at(address, i, arena);
        bool is_found = false;
        for (size_t j = 0; !is_found && j < count_servers(allowed); j++)
            is_found = strcasecmp(server, server_at(allowed, j, arena)) == 0;
        if (!is_found)
            return false;
    }
    return true;
}

/* An address that came with another host's name would take us there under this host's name. */
static void drop_stale_hostaddr(Target *target, Address defaults)
{
    const char *host = target_get(target, "host");
    const char *owner = host;
    if (target_get(target, "hostaddr"))
        owner = target_get_original(target, "host");
    else if (defaults.hostaddr)
        owner = either(defaults.host, host);
    if (host && strcasecmp(host, either(owner, "")) != 0)
        target_put(target, "hostaddr", "");
}

/* The servers that the password was given for, which are those named beside it. */
static Address address_of_password(const Target *target, Address defaults)
{
    Address given = address_from(target, target_get_original);
    bool names_service = target_get(target, "service");
    if (!target_get(target, "password"))
        return names_service && !defaults.host && !defaults.hostaddr ? filled_in(given, defaults)
                                                                     : defaults;
    if (given.host && !text_equal(given.host, defaults.host) && !(names_service && !defaults.host))
        defaults.hostaddr = NULL;
    if (!given.host && !names_service && target_get(target, "host"))
        defaults.host = NULL;
    return filled_in(given, defaults);
}

void target_complete(Target *target, double timeout_s)
{
    Target defaults = read_defaults(target_get(target, "service"));
    Address inherited = address_from(&defaults, target_get);
    Address allowed = address_of_password(target, inherited);
    drop_stale_hostaddr(target, inherited);
    Address address = filled_in(address_from(target, target_get), inherited);

    /* PGPASSWORD names no server, so it goes to any, as it does in psql. */
    const char *for_any_server = either(getenv("PGPASSWORD"), "");
    const char *password =
        either(target_get(target, "password"), target_get(&defaults, "password"));
    if (password && strcmp(password, for_any_server) != 0 &&
        !is_among(address, allowed, &defaults.arena)) {
        target_put(target, "password", for_any_server);
        target->password_withheld = true;
    }

    /* A pooler can hold a login back until it has a free connection. Each host gets its share. */
    double wait_s =
        MAX(ceil(timeout_s / (double)count_servers(address)), SHORTEST_CONNECT_TIMEOUT_S);
    if (!target_get(target, "connect_timeout") && !target_get(&defaults, "connect_timeout"))
        target_put(target, "connect_timeout", label_printf("%.0f", wait_s).text);
    target_free(&defaults);
}
