# Sourced by check-installer and check-boot: a throw-away Debian root, entered by a plain chroot.
checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$checkout/scripts/environment.sh"

# make_root RELEASE: sets $root. With ROOTS set to a folder, the root is kept there and used again.
make_root() {
    [ "$(id -u)" = 0 ] || { echo "This must run as root, for debootstrap and chroot." >&2 && exit 2; }
    install_packages debootstrap git
    mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
    [ -n "$mirror" ] || { echo "apt here uses no Debian mirror. Name one in MIRROR." >&2 && exit 2; }
    if [ -z "${ROOTS:-}" ]; then
        ROOTS=$(mktemp -d /var/tmp/tablekit-roots.XXXXXX)
        trap 'rm -rf --one-file-system "$ROOTS"' EXIT
    fi
    root=$ROOTS/$1
    if [ ! -e "$root/usr/sbin/policy-rc.d" ]; then
        echo "Making a $1 root" >&2
        mkdir -p "$root"
        debootstrap --variant=minbase "$1" "$root" "$mirror" >/dev/null
        # No package may start a daemon from in there.
        printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d"
    fi
    # It reaches the registries as this machine does.
    cp -L /etc/resolv.conf /etc/hosts "$root/etc/"
    cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/host-certificates.crt"
    rm -rf "$root/checkout"
    mkdir "$root/checkout"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --files-from - --ignore-failed-read --create | tar -C "$root/checkout" --extract
    inside bash -c "source scripts/environment.sh && install_packages systemd ca-certificates" 2>&1 | sed -n "/^E:/p"
}

# unpack_former_release: puts the release that the checks upgrade from in /release.
unpack_former_release() {
    rm -rf "$root/release"
    mkdir "$root/release"
    git -C "$checkout" archive 42dc32a | tar -C "$root/release" --extract
}

# inside COMMAND...: the mounts are in a namespace of their own, and so go when it ends.
inside() {
    unshare --mount bash -c 'mount -t proc proc "$0/proc" && mount -t sysfs -o ro sysfs "$0/sys" &&
        mount -t devpts devpts "$0/dev/pts" && exec chroot "$0" "$@"' \
        "$root" env -i -C /checkout PATH=/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
        PIP_CERT=/etc/host-certificates.crt ${PIP_INDEX_URL:+"PIP_INDEX_URL=$PIP_INDEX_URL"} "$@"
}
