#!/usr/bin/env bash
# Installs and starts a one-node Slurm, submits a study, and compares the merged shards with a
# single run. The cluster lives in a network namespace that has only a loopback device.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

if [[ ${1-} != --inside ]]; then
    need_forerun
    PATH=$PATH:/usr/sbin
    need slurmctld slurmctld slurmd slurm-client munge
    need ip iproute2
    as_root unshare --net --uts env "PATH=$PATH" "$0" --inside
    exit
fi

daemons=()
stop() {
    status=$?
    [[ $status == 0 ]] || tail -n 30 "$scratch"/*.log "$scratch"/*/*.log >&2 || true
    kill "${daemons[@]}" || true
    wait
    rm -rf "$scratch"
    exit "$status"
}
trap stop EXIT

# eventually COMMAND...
eventually() {
    local deadline=$((SECONDS + 300))
    while ((SECONDS < deadline)); do
        "$@" && return
        kill -0 "${daemons[@]}" || break
        sleep 0.5
    done
    echo "FAILED: gave up waiting for $*" >&2
    exit 1
}

is_idle() { [[ $(sinfo --noheader --format %T) == idle ]]; }
is_queue_empty() { [[ -z $(squeue --noheader) ]]; }

hostname localhost
ip link set lo up
# Slurm's address look-ups fail on a machine that has no address but 127.0.0.1.
ip address add 127.0.0.2/8 dev lo
cd "$scratch"
chmod 755 .
mkdir state spool
head -c 1024 /dev/urandom >munge.key
chmod 600 munge.key
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=forerun
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES
CONF

munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.socket" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" >munge.log 2>&1 &
daemons+=($!)
eventually test -S munge.socket
slurmctld -D >slurmctld.log 2>&1 &
daemons+=($!)
slurmd -D >slurmd.log 2>&1 &
daemons+=($!)
eventually is_idle

out="merged 100% \$HOME"
for submission in first again; do
    "$checkout/scripts/slurm-submit.sh" "$checkout/experiments/quick.toml" 3 "$out" --save-orders
    eventually is_queue_empty
    [[ -d single ]] || forerun run "$checkout/experiments/quick.toml" --save-orders --out single >/dev/null
    diff --recursive --exclude timings.csv --exclude manifest.json single "$out"
    echo "ok: the merged shards are the single run ($submission)"
done
same "finished shards are not run again" 3 "$(cat "$out"-shards-3/[123].log | grep -c 'finished already')"
