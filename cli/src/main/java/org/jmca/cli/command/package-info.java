/** What the verbs of the jmca command share: their options, their failures and the installation. */
package org.jmca.cli.command;
