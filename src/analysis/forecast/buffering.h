/* TaskQ 0.2.2 counts the jobs in a worker's buffer against their actor's cap. */
#pragma once

/* Of that many claimed jobs, the share that is in a slot. The rest wait in one worker's buffer,
 * perhaps while another has a slot free. */
double share_in_slots(double claimed, double workers, double slots_per_worker);
