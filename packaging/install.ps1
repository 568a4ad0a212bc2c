# Installs Tabwright into %LOCALAPPDATA%\Programs\Tabwright and adds that to your PATH, or into TABWRIGHT_INSTALL_DIR.
# TABWRIGHT_DOWNLOAD_URL names a mirror. The block keeps these settings out of the shell that runs this.
& {
    $ErrorActionPreference = 'Stop'

    $target = 'x86_64-pc-windows-msvc'
    $expected = ('@CHECKSUMS@'.Split(' ') -join "`n" | ConvertFrom-StringData)[$target]
    if (-not $expected) { throw "There is no build for $target." }
    $name = "tabwright-@VERSION@-$target"
    $source = if ($env:TABWRIGHT_DOWNLOAD_URL) { $env:TABWRIGHT_DOWNLOAD_URL } else { '@DOWNLOADS@' }
    $folder = if ($env:TABWRIGHT_INSTALL_DIR) { $env:TABWRIGHT_INSTALL_DIR } else { "$env:LOCALAPPDATA\Programs\Tabwright" }
    $program = Join-Path $folder 'tabwright.exe'

    $stage = (New-Item -ItemType Directory -Force (Join-Path $folder ([guid]::NewGuid()))).FullName
    try {
        $archive = Join-Path $stage 'archive.zip'
        # PowerShell's own commands for downloading and unpacking take brackets in a folder's name for wildcards.
        (New-Object Net.WebClient).DownloadFile("$source/$name.zip", $archive)
        if ((Get-FileHash -LiteralPath $archive -Algorithm SHA256).Hash -ne $expected) {
            throw 'The download is not the released file, so nothing was installed.'
        }
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        [IO.Compression.ZipFile]::ExtractToDirectory($archive, $stage)
        # Windows cannot replace or delete a running program, but it can rename one.
        if (Test-Path -LiteralPath $program) { Rename-Item -LiteralPath $program "tabwright.$([guid]::NewGuid()).old" }
        Move-Item -LiteralPath (Join-Path $stage "$name/tabwright.exe") $program
        Get-ChildItem -LiteralPath $folder -Filter 'tabwright.*.old' | Remove-Item -ErrorAction SilentlyContinue
    } finally {
        Remove-Item -Recurse -Force -LiteralPath $stage
    }

    if (-not $env:TABWRIGHT_INSTALL_DIR) {
        # The registry is used directly, so that entries such as %USERPROFILE%\bin stay as they are written.
        $path = (Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames')
        if ($path.Split(';') -notcontains $folder) {
            Set-ItemProperty 'HKCU:\Environment' Path "$path;$folder".TrimStart(';') -Type ExpandString
            # Deleting a variable this way makes Windows announce the change, so that new terminals get the new PATH.
            [Environment]::SetEnvironmentVariable("TABWRIGHT_$([guid]::NewGuid())", [NullString]::Value, 'User')
        }
        $env:Path += ";$folder"
    }
    Write-Output "Installed. Next, run: & '$($program.Replace("'", "''"))' setup"
}
