/** What the MPJ facade needs beside its API. */
package org.jmca.mpj;
