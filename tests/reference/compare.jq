# Takes a snapshot and then the reference, and prints one line for each difference.
# $tolerance is the relative error allowed in the percentiles of more than 256 jobs.
def row_key: [.queue, .actor, .segment, .worker_id, .schedule_id] | tojson;

def plain: if type == "string" then sub("(?<s>T[0-9:]{8})(?<f>\\.[0-9]*[1-9])?\\.?0*(Z|\\+00:00)$"; "\(.s)\(.f // "")") else . end;

def same($want; $allowed):
    if type == "number" and ($want | type) == "number"
    then (. - $want | fabs) <= 1e-9 + $allowed * ($want | fabs)
    else plain == ($want | plain) end;

def differences($want):
    if . == null or $want == null then "got \(.), want \($want)"
    elif keys != ($want | keys) then "columns \(keys), want \($want | keys)"
    else to_entries[] as {$key, $value}
        | (if ($key | test("^p(50|95)")) and .count > 256 then $tolerance else 0 end + 1e-12) as $allowed
        | select($value | same($want[$key]; $allowed) | not)
        | "\($key) is \($value), want \($want[$key])"
    end;

. as $got | input | to_entries[] as {key: $name, value: $rows}
| if ($got[$name] | length) != ($rows | length) then "\($name): \($got[$name] | length) rows, want \($rows | length)"
  else empty end,
  (INDEX($got[$name][]?; row_key) as $have | INDEX($rows[]; row_key) as $want
   | ($have + $want | keys[]) as $key
   | "\($name) \($key): \($have[$key] | differences($want[$key]))")
