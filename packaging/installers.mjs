// The shell and PowerShell installers and the Homebrew formula. Each names the archives with their checksums.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DESCRIPTION, inRepository, sha256 } from './release.mjs';

export function buildInstallers({ version, downloads, platforms, folder }) {
  const checksums = platforms.map(({ target, archive }) => `${target}=${sha256(join(folder, archive))}`).join(' ');
  const values = { VERSION: version, DOWNLOADS: downloads, CHECKSUMS: checksums };
  for (const name of ['install.sh', 'install.ps1']) {
    const template = readFileSync(inRepository('packaging', name), 'utf8');
    writeFileSync(
      join(folder, name),
      template.replace(/@([A-Z]+)@/g, (_, key) => values[key]),
    );
  }
}

export function buildFormula({ homepage, downloads, platforms, folder }) {
  const source = ({ cpu, archive }) => `    on_${cpu === 'x64' ? 'intel' : 'arm'} do
      url "${downloads}/${archive}"
      sha256 "${sha256(join(folder, archive))}"
    end
`;
  const sources = Object.entries({ macos: 'darwin', linux: 'linux' }).map(([name, os]) => {
    const own = platforms.filter((platform) => platform.os === os);
    return own.length ? `  on_${name} do\n${own.map(source).join('')}  end\n\n` : '';
  });
  const formula = `class Tabwright < Formula
  desc "${DESCRIPTION}"
  homepage "${homepage}"
  license "MIT"

${sources.join('')}  def install
    bin.install "tabwright"
    generate_completions_from_executable(bin/"tabwright", "completions")
  end

  test do
    assert_match version.to_s, shell_output("#{bin}/tabwright --version")
  end
end
`;
  writeFileSync(join(folder, 'tabwright.rb'), formula);
}
