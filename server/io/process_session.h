/* process_session.h: reaching children that have left their process group, as `timeout` does. */
#pragma once

/* Signals the processes of the session that `leader` started, outside the leader's own group. Does
 * nothing where there is no /proc to list them. */
void process_session_signal(int leader, int number);
