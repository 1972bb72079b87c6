# Brief: 45 seconds of melodic house, with an intro, a build and a drop.
steps:
  - {skill: starter-drum-groove, parameters: {tempo: 128, bars: 24}}
  - {skill: starter-chord-pad, parameters: {chords: [Fm9, Dbmaj7, Ab, Ebadd9], bars: 24}}
  - {skill: starter-bass-line, parameters: {rhythm: offbeat, bars: 24}}
  - {skill: starter-echo-arpeggio, parameters: {bars: 24}}
  - {skill: starter-tension-riser, parameters: {start_bar: 13}}
  - {skill: starter-side-chain-duck}
  - {skill: starter-reverb-bus}
  - skill: starter-arrange-sections
    parameters:
      sections: [[Intro, 4, [chords, arp]], [Groove, 8, [kick, drums, bass, chords]], [Build, 4, [chords, arp]], [Drop, 8, []]]
  - {skill: starter-master-chain, parameters: {drive_db: 6}}
  - {skill: starter-fade-ends, parameters: {fade_out_beats: 6}}
