//! What the hub knows of profiles, agents, their tabs and their queues.
