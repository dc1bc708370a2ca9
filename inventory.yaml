# The hosts and links that campaigns can run on. docs/campaigns.md lists the keys.
links:
  local: { emulator: { driver: local } }

# The paper's testbed: two cluster nodes with an emulator between their extra Ethernet cards. To use it, put `anue`
# under `links` above and uncomment the rest.
#
#  anue:
#    between: [tait1, tait2]
#    emulator: { driver: ixia-ne2, url: "https://emulator.example.org", ports: [1, 2],
#                username: admin, passwordEnv: NE2_PASSWORD }
#    fallback: { driver: netem }
#
# stateDir: /var/lib/mpiwan
# hosts:
#   tait1: { ssh: tait1.example.org, dataInterface: eth2 }
#   tait2: { ssh: tait2.example.org, dataInterface: eth2 }
