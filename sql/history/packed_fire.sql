-- Part of other statements: a finished fire as its finish, its creation and its schedule.
timestamptz_send(finished_at) || timestamptz_send(created_at)
|| int8send({release.old?coalesce({>fire_schedule}, {>fire_key})|{>fire_schedule}})
