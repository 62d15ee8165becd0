"""What the clinic reads: one patient's outlook, a policy and a worklist."""
