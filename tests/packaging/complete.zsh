# usage: zsh complete.zsh PREFIX LINE
# Prints what the completion installed under PREFIX offers at the end of LINE.
# Zsh completes only in its line editor, so this types into a second shell: a key there inserts every match.

export PREFIX=$1 SETUP='
  fpath=($PREFIX/share/zsh/site-functions $fpath)
  path=($PREFIX/bin $path)
  autoload -U compinit && compinit -u -d $PREFIX/zcompdump
  insert_all() {
    _main_complete
    compstate[insert]=all
  }
  zle -C insert-all complete-word insert_all
  report() {
    local typed=$BUFFER
    zle insert-all
    [[ $BUFFER == $typed ]] && BUFFER= || BUFFER=${BUFFER#${typed% *} }
    print -rl -- ${${=BUFFER}%=} >$PREFIX/offers
    exit
  }
  zle -N report
  bindkey "^T" report
  PS1="READY "
'
rm -f $PREFIX/offers
zmodload zsh/zpty
TERM=vt100 zpty shell zsh -f -i
zpty -w shell 'eval $SETUP'
zpty -r shell screen '*READY *'
zpty -w -n shell "$2"$'\C-T'
zpty -r shell >/dev/null
sed '/^$/d' $PREFIX/offers
