# The package's identity. No template generated this repository; the release check holds these against package.json.
package_name: pi-agent-vent
command_name: agent_vent
release_component_key: pi-agent-vent
release_config_mode: standalone
