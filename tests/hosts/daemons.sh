#!/bin/sh
# daemons.sh ssh|adb COMMAND...: runs a command that can reach this machine as "$TARGET".
# Run it in the rig `tools`, from an empty folder. The daemon's process is in daemon.pid, and it
# starts again two seconds after it is killed. All of it has a network and processes of its own.
set -eu
if [ $$ != 1 ]; then
    [ "$(id -u)" = 0 ] || user='--map-current-user --keep-caps'
    exec unshare ${user:-} --net --pid --fork --kill-child --mount-proc "$0" "$@"
fi
KIND=$1
shift
ip link set lo up
export HOME="$PWD"

keep_running() {
    while :; do
        "$@" >>daemon.log 2>&1 &
        echo $! >daemon.pid
        wait $! || sleep 2
    done
}

# The ordinary user is given what root keeps in a closed folder, in this namespace alone.
show_to_all() {
    for path; do
        mkdir -p "shown$path" && mount --bind "$path" "shown$path"
    done
    for path; do
        top=/$(echo "$path" | cut -d / -f 2)
        [ -n "$(find "$top" -maxdepth 0 -perm -o=x)" ] || mount --rbind "shown$top" "$top"
    done
}

if [ "$KIND" = ssh ]; then
    for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f $key; done
    echo "[127.0.0.1]:2222 $(cat host_key.pub)" >known_hosts
    name=$(id -un)
    if [ "$name" = root ]; then
        name=tester as='setpriv --reuid 54321 --regid 54321 --clear-groups'
        { cat /etc/passwd && echo "$name:*:54321:54321::$PWD/home:/bin/sh"; } >passwd
        mount --bind passwd /etc/passwd
        mkdir home
        chown 54321 . home host_key
        show_to_all "$(python -c 'import sys; print(sys.base_prefix)')" "$(cd "$(dirname "$0")/../.." && pwd)"
    fi
    # As on a board, a shell that is not interactive greets its user and finds clcts.
    keep_running ${as:-} sshd -D -e -f /dev/null -h "$PWD/host_key" -o ListenAddress=127.0.0.1:2222 \
        -o "AuthorizedKeysFile=$PWD/user_key.pub" -o StrictModes=no -o PidFile=none \
        -o PasswordAuthentication=no -o KbdInteractiveAuthentication=no \
        -o "SetEnv=PATH=$PATH OCL_ICD_VENDORS=$OCL_ICD_VENDORS" \
        -o 'ForceCommand=echo Welcome to the board.; eval "$SSH_ORIGINAL_COMMAND"' &
    TARGET="ssh -F /dev/null -p 2222 -i user_key -o UserKnownHostsFile=known_hosts -o BatchMode=yes $name@127.0.0.1"
else
    export TMPDIR="$PWD" ADB_MDNS=0 ADBD_PORT=5599
    keep_running adbd &
    adb server nodaemon >>daemon.log 2>&1 &
    TARGET='adb -s 127.0.0.1:5599 shell'
fi
tries=100
until $TARGET true >/dev/null 2>&1; do
    [ $((tries -= 1)) -gt 0 ] || { cat daemon.log && exit 9; }
    sleep 0.3
    [ "$KIND" = ssh ] || adb connect 127.0.0.1:5599 >/dev/null 2>&1 || :
done
TARGET=$TARGET "$@"
